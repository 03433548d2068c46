// Chromium, with and without WebGPU.

import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

export const PAGE = pathToFileURL("target/web/index.html").href;

export const WEBGPU = [
  "--enable-unsafe-webgpu",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-angle=swiftshader",
  "--use-webgpu-adapter=swiftshader",
];
export const WEBGL = ["--disable-gpu"];

/** @param {string[]} args */
export function launch(args) {
  const places = [process.env.CHROMIUM ?? "", "/usr/bin/chromium", "/opt/google/chrome/chrome"];
  const executablePath = places.find(existsSync);
  if (!executablePath) throw new Error("set CHROMIUM to the browser's program, or run scripts/test-web");
  return chromium.launch({ executablePath, args });
}
