// Puts the script and the compiled program into the page. scripts/build-web calls it.

import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

import { buildSync } from "esbuild";

const MOST_BYTES = 5_000_000;

const bundle = buildSync({ entryPoints: ["src/web/page.js"], bundle: true, minify: true, write: false });
const script = bundle.outputFiles[0].text;
const program = gzipSync(readFileSync("target/web-build/bindings/sporelife_bg.wasm"), { level: 9 });

const page = readFileSync("src/web/index.html", "utf8")
  .replace("{script hash}", createHash("sha256").update(script).digest("base64"))
  .replace("{program}", program.toString("base64"))
  .replace("{script}", () => script);
const bytes = Buffer.byteLength(page);
if (bytes >= MOST_BYTES) throw new Error(`the page has ${bytes} bytes, and must stay under ${MOST_BYTES}`);

mkdirSync("target/web", { recursive: true });
writeFileSync("target/web/index.html", page);
console.log(`target/web/index.html: ${(bytes / 1e6).toFixed(2)} MB`);
