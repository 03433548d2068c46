// The service worker. The page's own files come from the host whenever that answers, and otherwise from the last copy.
//
// So an update is simply the next start. Nothing here reloads a tab or touches the stored worlds, and a running page
// fetches nothing more.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

const CACHE = "sporelife";
const FILES = ["./", "sporelife.webmanifest", "sporelife.png", "sporelife-maskable.png"];
/** A host that has not begun to answer after this many milliseconds counts as out of reach. */
const PATIENCE = 3000;

const addresses = FILES.map((file) => new URL(file, worker.registration.scope).href);

/**
 * A download that breaks off leaves the last copy as it was.
 * @param {string} address
 * @param {Response} response
 */
async function keep(address, response) {
  if (!response.ok) return;
  const copy = response.clone();
  await (await caches.open(CACHE)).put(address, copy);
}

/**
 * @param {FetchEvent} event
 * @param {string} address
 */
async function answer(event, address) {
  const fresh = fetch(event.request);
  event.waitUntil(fresh.then((response) => keep(address, response)).catch(() => {}));
  const kept = await caches.match(address, { cacheName: CACHE });
  if (!kept) return fresh;
  /** @type {Promise<Response>} */
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE, kept));
  return Promise.race([fresh.then((response) => (response.status < 500 ? response : kept), () => kept), late]);
}

worker.addEventListener("install", (event) => {
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(addresses)).then(() => worker.skipWaiting()));
});
worker.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const address = origin + pathname.replace(/\/index\.html$/, "/");
  if (event.request.method === "GET" && addresses.includes(address)) event.respondWith(answer(event, address));
});
