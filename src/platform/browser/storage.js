// The site's storage: files in IndexedDB, with a copy in memory that can be read and written at once.
//
// Jobs run inside a transaction, after the copy has taken in what other tabs wrote. So two tabs that
// change one file take turns. Where storage is refused or full, the copy alone serves this visit.

import { complain, reason } from "./trouble.js";

/** @typedef {{ stamp: number, time: number }} Entry A stamp is random, and differs for each write. */

/** The database's. `files` has the bytes by path, and `entries` an Entry. */
const VERSION = 1;
const STORES = ["files", "entries"];
/** Milliseconds. A database that takes longer to open must not hold up the start for ever. */
const PATIENCE = 8000;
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

/** Ends when the copy has what is stored. A late database is not used: files made without it would replace its own. */
export async function openStorage() {
  await connect().then((connection) => (database = connection), complainOnce);
  await new Promise((resolve) => inTransaction(() => resolve(undefined)));
}

/** @returns {Promise<IDBDatabase>} */
function connect() {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open("sporelife", VERSION);
    request.onupgradeneeded = () => STORES.forEach((name) => request.result.createObjectStore(name));
    request.onerror = () => reject(request.error);
    setTimeout(() => reject(new Error("it does not answer")), PATIENCE);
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
      if (database) await salvage(database).catch(() => {});
    }
    if (!document.hidden) await new Promise((resolve) => setTimeout(resolve, REST));
  }
  isBusy = false;
}

const runJobs = () => jobs.splice(0).forEach((job) => job());

/** @param {IDBTransaction} transaction */
async function transact(transaction) {
  await refresh(transaction.objectStore("files"), transaction.objectStore("entries"));
  runJobs();
  await commit(transaction, [...unwritten]);
}

/**
 * Writes each folder by itself, so that a recording that does not fit keeps no world out.
 * A folder's files stay together, because an autosave removes those that it replaces.
 * @param {IDBDatabase} connection
 */
async function salvage(connection) {
  const folderOf = (/** @type {string} */ path) => path.slice(0, path.lastIndexOf("/"));
  for (const folder of new Set([...unwritten].map(folderOf))) {
    const paths = [...unwritten].filter((path) => folderOf(path) === folder);
    await commit(connection.transaction(STORES, "readwrite"), paths).catch(() => {});
  }
}

/**
 * @param {IDBTransaction} transaction
 * @param {string[]} paths
 */
async function commit(transaction, paths) {
  const [contents, entries] = STORES.map((name) => transaction.objectStore(name));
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
    transaction.onabort = () => reject(transaction.error);
  });
  paths.forEach((path) => unwritten.delete(path));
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
