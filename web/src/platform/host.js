// What the program needs of a browser. js.rs declares the same functions.

export { readClipboard, reserveClipboard, writeClipboard } from "./clipboard.js";
export { encodesVideo, openCodec } from "./codec.js";
export { askToPersist } from "./database.js";
export { download, pick, receive } from "./user_files.js";
export { untilShown } from "../embedding.js";
export { hold, isHeld, release } from "./locks.js";
export { ageOfFile, appendToFile, inTransaction, renameFile, storedPaths, whenStored, writeFile } from "./storage.js";

import { readReceived } from "./user_files.js";
import { readStored } from "./storage.js";

// The page's source is taken now, before any script has changed it.
const page = `<!doctype html>\n${document.documentElement.outerHTML}\n`;

export const ownPage = () => page;
export const ownAddress = () => location.href.split("#")[0];
export const randomSeed = () => crypto.getRandomValues(new Uint32Array(1))[0];
export const describeBrowser = () => navigator.userAgent;
export const describeCpu = () => "WebAssembly, 1 thread";
export const newCanvas = () => document.createElement("canvas");

/** @param {HTMLCanvasElement} canvas */
export const hasLostContext = (canvas) => canvas.getContext("webgl2")?.isContextLost() ?? true;

/** @param {string} path */
export const readFile = (path) => readStored(path) ?? readReceived(path);

/** Only some browsers tell their memory, in gigabytes. Phones and tablets give a tab little of theirs. */
export function hasLittleMemory() {
  const memory = "deviceMemory" in navigator ? Number(navigator.deviceMemory) : Infinity;
  return memory < 4 || matchMedia("(pointer: coarse)").matches;
}

/** @type {((value?: unknown) => void)[]} */
const awaitingTask = [];
const channel = new MessageChannel();
channel.port1.onmessage = () => awaitingTask.shift()?.();

/** This waits for a message, because timers are held to 4 ms apart. */
export function nextTask() {
  channel.port2.postMessage(null);
  return new Promise((resolve) => awaitingTask.push(resolve));
}
