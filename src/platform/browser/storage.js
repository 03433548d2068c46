// The site's storage: files in IndexedDB, with a copy in memory that can be read and written at once.
//
// Jobs run inside a transaction, after the copy has taken in what other tabs wrote. So two tabs that
// change one file take turns. Where storage is refused or full, the copy alone serves this visit.

import { complain, reason } from "./trouble.js";

/** @typedef {{ stamp: number, time: number }} Entry A stamp is random, and differs for each write. */

/** The database's. `files` has the bytes by path, and `entries` an Entry. */
const VERSION = 1;
const STORES = ["files", "entries"];
/** Milliseconds. A database that takes longer to open must not hold up the start. */
const PATIENCE = 2000;
/** Milliseconds between two transactions, so that a recording's many lines share one. */
const REST = 100;

/** @type {Map<string, Entry & { bytes: Uint8Array }>} */
const files = new Map();
/** @type {Set<string>} The paths at which the database is behind. */
const unwritten = new Set();
/** @type {(() => void)[]} */
const jobs = [];
/** @type {IDBDatabase | undefined} */
let database;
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
 * It keeps its age.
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

/** Ends when the copy has what is stored. */
export async function openStorage() {
  const opened = connect().then((connection) => (database = connection), complainOnce);
  await Promise.race([opened, new Promise((resolve) => setTimeout(resolve, PATIENCE))]);
  await new Promise((resolve) => inTransaction(() => resolve(undefined)));
}

/** @returns {Promise<IDBDatabase>} */
function connect() {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open("sporelife", VERSION);
    request.onupgradeneeded = () => STORES.forEach((name) => request.result.createObjectStore(name));
    request.onerror = () => reject(request.error);
    request.onsuccess = () => {
      // A later release in another tab must be able to upgrade it.
      request.result.onversionchange = () => request.result.close();
      resolve(request.result);
    };
  });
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
      if (database) await transact(database.transaction(STORES, "readwrite"));
      else runJobs();
    } catch (error) {
      complainOnce(error);
      runJobs();
    }
    if (!document.hidden) await new Promise((resolve) => setTimeout(resolve, REST));
  }
  isBusy = false;
}

const runJobs = () => jobs.splice(0).forEach((job) => job());

/** @param {IDBTransaction} transaction */
async function transact(transaction) {
  const [contents, entries] = STORES.map((name) => transaction.objectStore(name));
  const isCommitted = new Promise((resolve) => {
    transaction.oncomplete = () => resolve(true);
    transaction.onabort = () => resolve(false);
  });
  await refresh(contents, entries);
  runJobs();
  for (const path of unwritten) {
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
  if (!(await isCommitted)) throw transaction.error;
  unwritten.clear();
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
  const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
  const problem = isFull ? "is full" : `cannot be used (${reason(error)})`;
  complain(`This browser's storage ${problem}, so your work will not outlast this tab. File > Save as keeps it.`);
}
