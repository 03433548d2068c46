// Puts the script and the compiled program into the page, and beside it the files that let a hosted page install.
// scripts/build-web calls it.

import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { brotliCompressSync, constants } from "node:zlib";

import { buildSync } from "esbuild";

const MOST_BYTES = 6_000_000;

const bundle = buildSync({
  entryPoints: ["web/src/page.js"],
  bundle: true,
  minify: true,
  write: false,
  // The bindings name a module once for each function, and the unpacker could fetch its own bytes.
  logOverride: { "duplicate-object-key": "silent", "empty-import-meta": "silent" },
});
const script = bundle.outputFiles[0].text;

// Browsers unpack only gzip by themselves, and with that the page would be a fifth larger than it is with its own unpacker.
const unpacker = readFileSync(new URL(import.meta.resolve("brotli-dec-wasm/web/bg.wasm")));
const params = { [constants.BROTLI_PARAM_QUALITY]: 10, [constants.BROTLI_PARAM_LGWIN]: 24 };
const program = brotliCompressSync(readFileSync("web/bindings/sporelife_bg.wasm"), { params });

const page = readFileSync("web/src/index.html", "utf8")
  .replace("{script hash}", createHash("sha256").update(script).digest("base64"))
  .replace("{icon}", readFileSync("assets/icon.svg", "base64"))
  .replace("{unpacker}", unpacker.toString("base64"))
  .replace("{program}", program.toString("base64"))
  .replace("{script}", () => script);

const files = {
  "index.html": page,
  "sporelife.webmanifest": readFileSync("web/src/sporelife.webmanifest"),
  "sporelife.png": readFileSync("assets/icon.png"),
  "sporelife-maskable.png": readFileSync("assets/icon-maskable.png"),
  "sporelife-worker.js": readFileSync("web/worker/worker.js"),
};
mkdirSync("target/web", { recursive: true });
for (const [name, contents] of Object.entries(files)) writeFileSync(`target/web/${name}`, contents);
const bytes = Buffer.byteLength(page);
console.log(`target/web/index.html: ${(bytes / 1e6).toFixed(2)} MB`);
if (bytes >= MOST_BYTES) throw new Error(`the page must stay under ${MOST_BYTES / 1e6} MB`);
