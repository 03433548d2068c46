// The page's speed in Chromium, beside its targets. Run scripts/build-web, and then `node benches/web.js`.

import { PAGE, WEBGL, WEBGPU, launch } from "../tests/web/browser.js";

const ROUNDS = 3;
const viewport = { width: 1280, height: 800 };

/** @param {number[]} values */
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/**
 * A browser that has only just started, with nothing in its caches.
 * @param {string[]} flags
 */
async function measure(flags) {
  const browser = await launch(flags);
  const page = await browser.newPage({ viewport, reducedMotion: "reduce" });
  await page.goto(`${PAGE}#seed=1`, { waitUntil: "commit" });
  // The title is set as the first frame with a board is handed over, and the next comes when that is shown.
  await page.waitForFunction(() => document.title.includes("generation"), null, { timeout: 0 });
  const first = await page.evaluate(() => new Promise((it) => requestAnimationFrame(() => it(performance.now() / 1000))));

  const run = "sporelife.run({ seed: 1, generations: 1000 }).then((it) => it.generations_per_second)";
  await page.evaluate(run);
  const alone = Number(await page.evaluate(run));

  for (const key of [..."+".repeat(14), " "]) await page.keyboard.press(key);
  const now = async () => [Number(/\d+/.exec(await page.title())), performance.now() / 1000];
  await page.waitForTimeout(2000);
  const [from, started] = await now();
  await page.waitForTimeout(5000);
  const [to, ended] = await now();
  await browser.close();
  return [Number(first), alone, (to - from) / (ended - started)];
}

for (const [name, flags] of Object.entries({ WebGL2: WEBGL, WebGPU: WEBGPU })) {
  /** @type {number[][]} */
  const rounds = [];
  while (rounds.length < ROUNDS) rounds.push(await measure(flags));
  const [first, alone, shown] = [0, 1, 2].map((i) => median(rounds.map((round) => round[i])));
  const [most, least] = flags === WEBGL ? ["  at most 3", "  at least 1500"] : ["", ""];
  console.log(`${name}  seconds to the first frame                ${first.toFixed(2).padStart(8)}${most}`);
  console.log(`${name}  default, generations a second             ${alone.toFixed(0).padStart(8)}${least}`);
  console.log(`${name}  the same on screen at "max", at 1280x800  ${shown.toFixed(0).padStart(8)}`);
}
