// Measures the page's speed in Chromium and Firefox. Run scripts/build-web, and then `node web/bench.js
// [WORD...]`. With words, only the rows whose names hold them all are measured. The word `memory` measures ten
// minutes of play instead.

import { setTimeout as sleep } from "node:timers/promises";

import { PAGE, WEBGL, WEBGPU, launch } from "./tests/browser.js";
import { countMemory, delayReadBacks } from "./tests/device.js";
import { FIREFOX_WEBGL, FIREFOX_WEBGPU, launchFirefox } from "./tests/firefox.js";

const ROUNDS = 3;
/** The default world thins out and dies, and then costs next to nothing, so it is timed only until about here. */
const LAST_GENERATION = 8000;
const viewport = { width: 1280, height: 800 };
const words = process.argv.slice(2);

/** @typedef {{ browser: { close(): Promise<void> }, page: any }} Opened A browser that has only just started, with empty caches. */

/** @type {(flags: string[], script?: () => void) => Promise<Opened>} */
async function chromium(flags, script) {
  const browser = await launch(flags);
  const page = await browser.newPage({ viewport });
  if (script) await page.addInitScript(script);
  return { browser, page };
}

/** @type {(preferences: Record<string, unknown>) => Promise<Opened>} */
async function firefox(preferences) {
  const browser = await launchFirefox(preferences);
  const page = await browser.newPage();
  await page.setViewport(viewport);
  return { browser, page };
}

/** @type {[string, string, () => Promise<Opened>][]} */
const ROWS = [
  ["Chromium WebGL2", "auto", () => chromium(WEBGL)],
  ["Chromium WebGPU", "auto", () => chromium(WEBGPU)],
  ["Chromium WebGPU", "gpu", () => chromium(WEBGPU)],
  ["Chromium WebGPU, 100 ms late", "gpu", () => chromium(WEBGPU, delayReadBacks)],
  ["Firefox WebGL2", "auto", () => firefox(FIREFOX_WEBGL)],
  ["Firefox WebGPU", "auto", () => firefox(FIREFOX_WEBGPU)],
  ["Firefox WebGPU", "gpu", () => firefox(FIREFOX_WEBGPU)],
];

/** @param {number[]} values */
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/**
 * Gives the seconds to the first frame, once the engine has taken over.
 * @param {any} page
 * @param {string} engine
 */
async function open(page, engine) {
  await page.goto(`${PAGE}#seed=1&engine=${engine}`);
  // The title is set as the first frame with a board is handed over, and the next comes when that is shown.
  while (!(await page.title()).includes("generation")) await sleep(20);
  const first = await page.evaluate("new Promise((it) => requestAnimationFrame(() => it(performance.now() / 1000)))");
  const label = "document.querySelector('canvas').ariaLabel";
  while (engine === "gpu" && !(await page.evaluate(label)).includes("GPU")) await sleep(100);
  return Number(first);
}

/**
 * Generations a second, from one change of the title to another.
 * @param {any} page
 */
async function rateOnScreen(page) {
  const nextChange = async () => {
    const old = await page.title();
    for (let title = old; ; title = await page.title()) {
      if (title !== old) return [Number(/\d+/.exec(title)), performance.now() / 1000];
      await sleep(20);
    }
  };
  await sleep(500);
  const [from, started] = await nextChange();
  let [to, ended] = await nextChange();
  while (ended < started + 6 && to < LAST_GENERATION) [to, ended] = await nextChange();
  return (to - from) / (ended - started);
}

/** @type {(opened: Opened, engine: string) => Promise<number[]>} */
async function measure({ browser, page }, engine) {
  const first = await open(page, engine);
  const usual = await rateOnScreen(page);
  for (const key of "+".repeat(14)) await page.keyboard.press(key);
  const most = await rateOnScreen(page);
  await page.keyboard.press(" ");
  const run = `sporelife.run({ seed: 1, generations: 1000, engine: "${engine}" }).then((it) => it.generations_per_second)`;
  await page.evaluate(run);
  const alone = Number(await page.evaluate(run));
  await browser.close();
  return [first, usual, most, alone];
}

/** @param {string} engine */
async function measureMemory(engine) {
  const { browser, page } = await chromium(WEBGPU, countMemory);
  await open(page, engine);
  for (let minute = 1; minute <= 10; minute++) {
    for (const width of [1100, 900, 1200, 1280]) {
      await page.setViewportSize({ ...viewport, width });
      await page.mouse.click(width / 2, 300 + minute * 10);
      await sleep(15_000);
    }
    const { made, held } = await page.evaluate("memory");
    console.log(`engine=${engine}, minute ${minute}: ${(held / 1e6).toFixed(1)} MB held, of ${(made / 1e6).toFixed(0)} MB made`);
  }
  await browser.close();
}

if (words.includes("memory")) {
  await Promise.all(["auto", "gpu"].map(measureMemory));
} else {
  const line = (/** @type {string} */ name, /** @type {string[]} */ cells) =>
    console.log(name.padEnd(44) + cells.map((cell) => cell.padStart(16)).join(""));
  line("generations a second", ["first frame, s", "at 20", 'at "max"', "by a script"]);
  for (const [browser, engine, start] of ROWS) {
    const name = `${browser}, engine=${engine}`;
    if (!words.every((word) => name.includes(word))) continue;
    /** @type {number[][]} */
    const rounds = [];
    while (rounds.length < ROUNDS) rounds.push(await measure(await start(), engine));
    line(name, [1, 1, 0, 0].map((digits, i) => median(rounds.map((round) => round[i])).toFixed(digits)));
  }
}
