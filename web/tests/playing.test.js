import assert from "node:assert/strict";
import { test } from "node:test";

import { WEBGPU } from "./browser.js";
import { countMemory, delayReadBacks } from "./device.js";
import { Tab, native, profiles, until } from "./support.js";

const fresh = profiles(WEBGPU);
const SMALL = { viewport: { width: 800, height: 400 } };

/** @param {Tab} tab */
async function playsOn(tab, generations = 20) {
  const first = await tab.generation();
  await until(async () => (await tab.generation()) >= first + generations);
}

for (const [address, engine] of [["", "CPU"], ["?engine=gpu", "GPU"]]) {
  test(`memory on the device stays level through play, edits and resizes on the ${engine} engine`, async () => {
    const profile = await fresh(SMALL);
    await profile.addInitScript(countMemory);
    const tab = await Tab.open(profile, `${address}#size=200x200&seed=1`);
    await until(async () => (await tab.engine()) === engine);
    const round = async () => {
      for (const width of [850, 800]) {
        await tab.page.setViewportSize({ width, height: 400 });
        await tab.page.mouse.click(width / 2, 150);
        await playsOn(tab);
      }
      return tab.page.evaluate(() => window.memory);
    };
    const first = await round();
    await round();
    const last = await round();
    assert.ok(last.held - first.held < (last.made - first.made) / 5, JSON.stringify([first, last]));
    assert.equal(await tab.engine(), engine, "a software adapter only draws unless the address asks for more");
  });
}

test("read-backs that arrive late change no world", async () => {
  const profile = await fresh(SMALL);
  await profile.addInitScript(delayReadBacks);
  const tab = await Tab.open(profile, "#size=80x60&seed=3&engine=gpu");
  await until(async () => (await tab.engine()) === "GPU");
  await playsOn(tab, 60);
  await tab.press(" ");
  await tab.titled(/paused/);
  const { population } = native("--size", "80x60", "--seed", "3", "--generations", String(await tab.generation()));
  assert.equal(await tab.cells(), population.reduce((sum, count) => sum + count));
  assert.doesNotMatch(await tab.copy(), /engine/);
});
