// Loads the program, and connects it to the page.

import load, * as program from "#wasm";
import loadUnpacker, { decompress } from "brotli-dec-wasm/web";

import { take } from "./platform/user_files.js";
import { openStorage } from "./platform/storage.js";
import { onError, reason } from "./platform/errors.js";
import { asksForEmbedding, isEmbedded, showButtons, untilShown } from "./embedding.js";
import { offerToInstall } from "./installing.js";
import { listenForShow } from "./show.js";
import { listen } from "./input.js";
import { element, hasCrashed, onFrame, showMessage } from "./dom.js";

document.documentElement.classList.toggle("embedded", isEmbedded());
// Unpacking takes a while, so an embedded world waits until it is scrolled into view.
const loaded = Promise.resolve(isEmbedded() && untilShown())
  .then(unpack)
  .then((module_or_path) => load({ module_or_path }));
const stored = isEmbedded() || openStorage();

Object.assign(window, {
  sporelife: {
    /**
     * Advances a world apart from the one on screen, as `sporelife run --json` does.
     * @param {Record<string, string | number | undefined>} options
     */
    async run(options) {
      await loaded;
      const given = Object.entries(options ?? {}).filter(([, value]) => value !== undefined);
      const texts = Object.fromEntries(given.map(([name, value]) => [name, String(value)]));
      return JSON.parse(await program.run(JSON.stringify(texts)));
    },
  },
});

/** @param {string} id */
function bytesOf(id) {
  const text = atob(element(id).textContent ?? "");
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

async function unpack() {
  await loadUnpacker({ module_or_path: bytesOf("unpacker") });
  return /** @type {Uint8Array<ArrayBuffer>} */ (decompress(bytesOf("program")));
}

async function start() {
  await Promise.all([loaded, stored]);
  onFrame(program.frame);
  await program.start();
  onError(program.showError);
  addEventListener("hashchange", (event) => {
    if (isEmbedded() || asksForEmbedding()) location.reload();
    else program.followLink(event.newURL);
  });
  if (isEmbedded()) return showButtons(() => hasCrashed() || program.playOrPause());
  listenForShow(() => hasCrashed() || program.leaveShow());
  listen(
    (input) => !hasCrashed() && program.handleInput(JSON.stringify(input)),
    () => hasCrashed() || program.actOnInput(),
    (file) => void take(file).then((name) => name && program.openFile(name)),
  );
  // The program's own tasks run between two listeners, so the last input has taken effect by the second.
  addEventListener("beforeunload", () => void (hasCrashed() || program.prepareToClose()));
  // Preventing the event's default makes the browser ask the user.
  addEventListener("beforeunload", (event) => hasCrashed() || program.keepWorld() || event.preventDefault());
  addEventListener("pagehide", () => hasCrashed() || program.keepWorld());
  document.addEventListener("visibilitychange", () => document.hidden && program.keepWorld());
  await offerToInstall();
}

start().catch((error) => showMessage(`Sporelife cannot start in this browser, which may be too old: ${reason(error)}`));
