// The user's own files: picked, dropped and downloaded.

import { showError, reason } from "./errors.js";

const MAX_BYTES = 256 << 20;
/** A file is read again to open it under another rule, or to export it. */
const MAX_KEPT = 4;

/** @type {Map<string, Uint8Array>} */
const received = new Map();

/** @param {string} name */
export const readReceived = (name) => received.get(name);

/**
 * @param {string} name
 * @param {Uint8Array} bytes
 */
export function receive(name, bytes) {
  received.delete(name);
  received.set(name, bytes);
  [...received.keys()].slice(0, -MAX_KEPT).forEach((old) => received.delete(old));
}

/**
 * @param {File} file
 * @returns {Promise<string | undefined>} The name to read it under.
 */
export async function take(file) {
  try {
    if (file.size > MAX_BYTES) throw new Error(`a page takes at most ${MAX_BYTES >> 20} MiB`);
    receive(file.name, new Uint8Array(await file.arrayBuffer()));
    return file.name;
  } catch (error) {
    showError(`Cannot read ${file.name}: ${reason(error)}`);
    return undefined;
  }
}

// Safari forgets a picker that nothing refers to.
const picker = Object.assign(document.createElement("input"), { type: "file" });

/** @returns {Promise<string | undefined>} */
export function pick() {
  return new Promise((resolve) => {
    picker.value = "";
    picker.onchange = () => resolve(picker.files?.length ? take(picker.files[0]) : undefined);
    picker.oncancel = () => resolve(undefined);
    picker.click();
  });
}

/**
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
export function download(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
