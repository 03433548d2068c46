// The stock Firefox, with and without WebGPU, over WebDriver BiDi.
//
// Puppeteer drives it, because Playwright sends commands that Firefox ESR does not have.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";

import puppeteer from "puppeteer-core";

export const FIREFOX_WEBGPU = { "dom.webgpu.enabled": true, "gfx.webgpu.ignore-blocklist": true };
export const FIREFOX_WEBGL = { "dom.webgpu.enabled": false };

const PREFERENCES = {
  "webgl.force-enabled": true,
  // With this a test can read the clipboard without Firefox's Paste menu.
  "dom.events.testing.asyncClipboard": true,
};
const PLACES = [
  process.env.FIREFOX ?? "",
  "/usr/bin/firefox-esr",
  "/usr/bin/firefox",
  "/Applications/Firefox.app/Contents/MacOS/firefox",
];

/** A headless Firefox on Linux has no WebGL, so it gets an X server of its own. */
async function startDisplay() {
  const options = ["-displayfd", "1", "-screen", "0", "1600x1200x24", "-nolisten", "tcp", "-noreset"];
  const server = spawn("Xvfb", options, { stdio: ["ignore", "pipe", "ignore"] });
  process.once("exit", () => server.kill());
  await once(server, "spawn");
  // Xvfb writes the line in pieces, and ends if the pipe closes between them.
  let line = "";
  for await (const piece of server.stdout) {
    line += piece;
    if (line.endsWith("\n")) return { server, name: `:${line.trim()}` };
  }
  throw new Error("Xvfb did not start");
}

/** @param {Record<string, unknown>} preferences */
export async function launchFirefox(preferences) {
  const executablePath = PLACES.find(existsSync);
  if (!executablePath) throw new Error("set FIREFOX to the browser's program, or run scripts/test-web");
  const display = process.platform === "linux" ? await startDisplay() : undefined;
  display?.server.unref();
  return puppeteer.launch({
    browser: "firefox",
    executablePath,
    headless: !display,
    env: { ...process.env, DISPLAY: display?.name, MOZ_ENABLE_WAYLAND: "0" },
    extraPrefsFirefox: { ...PREFERENCES, ...preferences },
    timeout: 0,
  });
}
