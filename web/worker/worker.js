// The service worker, which answers for the page's own files from a cache.
//
// An update replaces only that cache. It reloads no tab and never touches the stored worlds, so an open page plays on,
// and the next start is the new version. That is safe because a running page fetches nothing more.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

/** web/pack.js puts in a hash of the files, so that each build has another worker. */
const VERSION = "{version}";
const FILES = ["./", "sporelife.webmanifest", "sporelife.png", "sporelife-maskable.png"];

// Several copies of the page may share a host, and with it the caches.
const PREFIX = `sporelife ${worker.registration.scope} `;
const CACHE = PREFIX + VERSION;
const addresses = FILES.map((file) => new URL(file, worker.registration.scope).href);

/** If any file fails, the installation fails, and the earlier version stays. */
async function install() {
  const responses = await Promise.all(addresses.map((address) => fetch(`${address}?${VERSION}`, { cache: "reload" })));
  if (!responses.every((response) => response.ok && !response.redirected)) throw new Error("a file is missing");
  const cache = await caches.open(CACHE);
  await Promise.all(responses.map((response, index) => cache.put(addresses[index], response)));
  await worker.skipWaiting();
}

async function removeOlderVersions() {
  const older = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(older.map((name) => caches.delete(name)));
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(removeOlderVersions()));
worker.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const address = origin + pathname.replace(/\/index\.html$/, "/");
  if (event.request.method !== "GET" || !addresses.includes(address)) return;
  event.respondWith(caches.match(address, { cacheName: CACHE }).then((cached) => cached ?? fetch(event.request)));
});
