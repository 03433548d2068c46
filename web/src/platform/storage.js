// The site's storage: files in IndexedDB, with a copy in memory that can be read and written at once.
//
// Jobs run inside a transaction, after the copy has taken in what other tabs wrote. So two tabs that
// change one file take turns. Where storage is refused or full, the copy alone serves this visit.

import { askToPersist, beginTransaction, disconnect } from "./database.js";
import { refreshHolds } from "./locks.js";
import { showError, reason } from "./errors.js";

/** @typedef {{ stamp: number, time: number }} Entry A stamp is random, and differs for each write. */

/** Milliseconds between two transactions, so that a recording's many lines share one. */
const REST = 100;
/** Milliseconds until a database that could not be reached is tried again. */
const RETRY = 5000;
/** The page writes these files by itself. Any other holds something that the user made. */
const AUTOMATIC = /\/(autosave|settings)[^/]*$/;

/** @type {Map<string, Entry & { bytes: Uint8Array }>} */
const files = new Map();
/** @type {Set<string>} The paths at which the database is behind. */
const unwritten = new Set();
/** @type {(() => void)[]} */
const jobs = [];
/** @type {(() => void)[]} What waits for the end of the transaction that is running. */
const verdicts = [];
/** Whether the copy has ever had what is stored. */
let hasLoaded = false;
/** Whether jobs use the copy alone. */
let isDetached = false;
let isBusy = false;
let hasComplained = false;

/** @param {string} path */
export const readStored = (path) => files.get(path)?.bytes;
export const storedPaths = () => [...files.keys()];

/** @param {string} path */
export function ageOfFile(path) {
  const file = files.get(path);
  return file && Date.now() - file.time;
}

/**
 * @param {string} path
 * @param {Uint8Array | undefined} bytes Without any, the file is removed.
 */
export function writeFile(path, bytes) {
  if (bytes) files.set(path, { bytes, stamp: Math.random(), time: Date.now() });
  else files.delete(path);
  unwritten.add(path);
}

/**
 * @param {string} path
 * @param {Uint8Array} more
 */
export function appendToFile(path, more) {
  const old = readStored(path) ?? new Uint8Array();
  const bytes = new Uint8Array(old.length + more.length);
  bytes.set(old);
  bytes.set(more, old.length);
  writeFile(path, bytes);
}

/**
 * A renamed file keeps its age.
 * @param {string} from
 * @param {string} to
 */
export function renameFile(from, to) {
  const file = files.get(from);
  if (!file) return;
  writeFile(from, undefined);
  files.set(to, file);
  unwritten.add(to);
}

/**
 * Only a job may call this.
 * @param {string} folder
 * @param {(isStored: boolean) => void} then
 */
export function whenStored(folder, then) {
  verdicts.push(() => then(![...unwritten].some((path) => folderOf(path) === folder)));
}

/** @param {string} path */
const folderOf = (path) => path.slice(0, path.lastIndexOf("/"));

/** Ends when the copy has what is stored, or when the page must start without that. */
export function openStorage() {
  return new Promise((resolve) => inTransaction(() => resolve(undefined)));
}

/** @param {() => void} job */
export function inTransaction(job) {
  jobs.push(job);
  if (!isBusy) queueMicrotask(work);
  isBusy = true;
}

async function work() {
  while (jobs.length) {
    try {
      if (isDetached) runJobs();
      else await transact().catch(transactAgain);
    } catch (error) {
      complainOnce(error);
      runJobs();
      if (hasLoaded && isFull(error)) await salvage();
      else detach();
    }
    verdicts.splice(0).forEach((tell) => tell());
    if (!document.hidden) await new Promise((resolve) => setTimeout(resolve, REST));
  }
  isBusy = false;
}

const runJobs = () => jobs.splice(0).forEach((job) => job());

/** @param {unknown} error */
const isFull = (error) => error instanceof DOMException && error.name === "QuotaExceededError";

async function transact() {
  await refreshHolds();
  const transaction = await beginTransaction();
  await refresh(transaction.objectStore("files"), transaction.objectStore("entries"));
  hasLoaded = true;
  runJobs();
  await commit(transaction, [...unwritten]);
}

/**
 * A lost connection shows as one of several errors, and not always with a `close` event, so any failure gets a new one.
 * @param {unknown} error
 */
function transactAgain(error) {
  // The start does not wait a second time for a database that did not respond.
  if (isFull(error) || !(error instanceof DOMException)) throw error;
  disconnect();
  return transact();
}

function detach() {
  disconnect();
  isDetached = true;
  // A database that was never read is not used later, because files made without it would replace its own.
  if (!hasLoaded) return;
  setTimeout(() => {
    isDetached = false;
    inTransaction(() => {});
  }, RETRY);
}

/**
 * Writes each folder by itself, so that a recording that does not fit does not keep a world from being stored.
 * A folder's files stay together, because an autosave removes those that it replaces.
 */
async function salvage() {
  for (const folder of new Set([...unwritten].map(folderOf))) {
    const paths = [...unwritten].filter((path) => folderOf(path) === folder);
    await beginTransaction().then((transaction) => commit(transaction, paths)).catch(() => {});
  }
}

/**
 * @param {IDBTransaction} transaction
 * @param {string[]} paths
 */
async function commit(transaction, paths) {
  const [contents, entries] = [transaction.objectStore("files"), transaction.objectStore("entries")];
  for (const path of paths) {
    const file = files.get(path);
    if (file) {
      contents.put(file.bytes, path);
      entries.put({ stamp: file.stamp, time: file.time }, path);
    } else {
      contents.delete(path);
      entries.delete(path);
    }
  }
  transaction.commit();
  await new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error ?? new DOMException("a write was cut off", "AbortError"));
  });
  paths.forEach((path) => unwritten.delete(path));
  if (paths.some((path) => !AUTOMATIC.test(path))) askToPersist();
}

/**
 * @param {IDBObjectStore} contents
 * @param {IDBObjectStore} entries
 */
async function refresh(contents, entries) {
  const [keys, stored] = await Promise.all([result(entries.getAllKeys()), result(entries.getAll())]);
  const paths = keys.map(String);
  storedPaths()
    .filter((path) => !paths.includes(path) && !unwritten.has(path))
    .forEach((path) => files.delete(path));
  const fetches = paths.map(async (path, i) => {
    if (unwritten.has(path) || files.get(path)?.stamp === stored[i].stamp) return;
    files.set(path, { ...stored[i], bytes: await result(contents.get(path)) });
  });
  await Promise.all(fetches);
}

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function result(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @param {unknown} error */
function complainOnce(error) {
  if (hasComplained) return;
  hasComplained = true;
  const problem = isFull(error) ? "is full" : `cannot be used (${reason(error)})`;
  showError(`This browser's storage ${problem}, so your work will not outlast this tab. File > Save as keeps it.`);
}
