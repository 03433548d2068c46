// Lets a browser keep a hosted page on a home screen, and open it offline.

import { element } from "./dom.js";
import { isEmbedded } from "./embedding.js";

/** Only the page at a folder's own address installs. A page that carries a world is a document, and does not. */
function isInstallable() {
  const isHosted = location.protocol.startsWith("http") && /\/(index\.html)?$/.test(location.pathname);
  return isHosted && window === top && !isEmbedded() && !element("sporelife-contents").innerHTML;
}

export async function offerToInstall() {
  if (!isInstallable() || !("serviceWorker" in navigator)) return;
  try {
    await navigator.serviceWorker.register("sporelife-worker.js");
  } catch {
    // The host has only the one file, or the browser allows no worker. The page works all the same.
    return;
  }
  for (const [rel, href] of [["manifest", "sporelife.webmanifest"], ["apple-touch-icon", "sporelife-maskable.png"]]) {
    document.head.append(Object.assign(document.createElement("link"), { rel, href }));
  }
}
