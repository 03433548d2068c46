// The connection to the site's IndexedDB database, which a browser may close at any time.

/** `files` has the bytes by path, and `entries` the stamp and time of each. */
const VERSION = 1;
const STORES = ["files", "entries"];
/** The page waits this many milliseconds for the database to open, and then starts without it. */
const OPEN_TIMEOUT = 8000;

/** @type {IDBDatabase | undefined} */
let connection;
let hasAskedToPersist = false;

/** Begins a transaction over both stores, and first opens a connection if there is none. */
export async function beginTransaction() {
  connection ??= await connect();
  return connection.transaction(STORES, "readwrite");
}

export function disconnect() {
  connection?.close();
  connection = undefined;
}

/** @returns {Promise<IDBDatabase>} */
function connect() {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open("sporelife", VERSION);
    let isLate = false;
    const timer = setTimeout(() => {
      isLate = true;
      reject(new Error("it does not answer"));
    }, OPEN_TIMEOUT);
    request.onupgradeneeded = () => STORES.forEach((name) => request.result.createObjectStore(name));
    request.onerror = () => reject(request.error);
    request.onsuccess = () => {
      clearTimeout(timer);
      if (isLate) return request.result.close();
      // A later release in another tab must be able to upgrade it.
      request.result.onversionchange = () => request.result.close();
      resolve(request.result);
    };
  });
}

/**
 * Asks the browser, once a visit, not to clear the site's storage by itself.
 * Firefox puts the question to the user, so call this only when they have made something.
 */
export function askToPersist() {
  if (hasAskedToPersist) return;
  hasAskedToPersist = true;
  // A refusal changes nothing: the storage is used either way.
  navigator.storage?.persist?.().catch(() => {});
}
