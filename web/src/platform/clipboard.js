// The clipboard, which Safari lets a page use only during the user's event.

import { showError, reason } from "./errors.js";

/** @type {{ fill: (text: string) => Promise<void>, cancel: () => void } | undefined} */
let reservation;

/** Begins a write whose text comes later. The clipboard stays as it is if the text never comes. */
export function reserveClipboard() {
  cancelReservation();
  if (typeof ClipboardItem === "undefined" || !navigator.clipboard?.write) return;
  const type = "text/plain";
  /** @type {(blob: Blob) => void} */
  let resolve;
  let cancel = () => {};
  /** @type {Promise<Blob>} */
  const contents = new Promise((...settle) => ([resolve, cancel] = settle));
  const written = navigator.clipboard.write([new ClipboardItem({ [type]: contents })]);
  // A refusal matters only once there is text, and `fill` reports it then.
  void Promise.allSettled([contents, written]);
  reservation = {
    fill(text) {
      resolve(new Blob([text], { type }));
      return written;
    },
    cancel,
  };
}

function cancelReservation() {
  reservation?.cancel();
  reservation = undefined;
}

/**
 * @param {string} text
 * @param {boolean} isInEvent A write is allowed then, and a reservation may be left from a copy that failed.
 */
export async function writeClipboard(text, isInEvent) {
  if (isInEvent) cancelReservation();
  const reserved = reservation;
  reservation = undefined;
  const write = () => navigator.clipboard.writeText(text);
  try {
    await (reserved ? reserved.fill(text).catch(write) : write());
  } catch {
    // A page on a plain http:// host has no clipboard.
    prompt("This browser did not let the page copy. Copy it from here:", text);
  }
}

export async function readClipboard() {
  try {
    return await navigator.clipboard.readText();
  } catch (error) {
    showError(`This browser did not let the page read the clipboard (${reason(error)}). Ctrl+V pastes.`);
    return undefined;
  }
}
