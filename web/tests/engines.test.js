import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";

import { PAGE, WEBGL } from "./browser.js";
import { BROWSERS, Tab, native, profiles, until } from "./support.js";

const SOUPS = JSON.parse(readFileSync("tests/data/soups.json", "utf8"));

/** Lets a test take the graphics device away. */
function keepDevices() {
  const devices = [];
  if (window.GPUAdapter) {
    const request = GPUAdapter.prototype.requestDevice;
    GPUAdapter.prototype.requestDevice = async function (wanted) {
      devices.push(await request.call(this, wanted));
      return devices.at(-1);
    };
  }
  window.loseDevice = () => {
    document.title = "";
    if (devices.length) devices[0].destroy();
    else document.querySelector("canvas").getContext("webgl2").getExtension("WEBGL_lose_context").loseContext();
  };
}

for (const { name, hasWebGpu, profiles } of BROWSERS) {
  describe(name, () => {
    const fresh = profiles();
    const engine = hasWebGpu ? "gpu" : "cpu";

    test("the conformance soups give their digests, in the desktop's report", async () => {
      const { page } = await Tab.open(await fresh(), "#preset=conway");
      const run = (options) => page.evaluate((it) => window.sporelife.run(it), options);
      assert.ok(SOUPS.length > 30);
      for (const { name, args, expect, refuse } of SOUPS) {
        const given = args.flatMap((it, i) => (i % 2 ? [] : [[it.slice(2), args[i + 1]]]));
        const options = { ...Object.fromEntries(given), engine };
        if (refuse) {
          await assert.rejects(run(options), new RegExp(refuse), name);
        } else {
          const report = await run(options);
          assert.deepEqual(report, { ...report, ...expect, engine }, name);
        }
      }
      const ours = await run({ size: "50x40", seed: 3, generations: 150 });
      const theirs = native("--size", "50x40", "--seed", "3", "--generations", "150");
      const { seconds, generations_per_second } = ours;
      assert.deepEqual(ours, { ...theirs, seconds, generations_per_second });
    });

    if (!hasWebGpu) {
      test("an address that asks for the GPU engine is told why the CPU engine plays", async () => {
        const tab = await Tab.open(await fresh(), "?engine=gpu#size=50x50");
        await tab.says(/needs WebGPU/);
        await until(async () => (await tab.generation()) > 0);
        assert.equal(await tab.engine(), "CPU");
      });
    }

    // Once a canvas's WebGPU device is destroyed, Firefox gives that tab no more frames, even after a reload.
    const losesDevice = name !== "Firefox with WebGPU";

    test(`a stroke is drawn, plays, and outlasts ${losesDevice ? "a lost device and " : ""}a reload`, async () => {
      const profile = await fresh();
      await profile.addInitScript(keepDevices);
      const tab = await Tab.open(profile, `#preset=conway&engine=${engine}`);
      await until(async () => (await tab.engine()) === engine.toUpperCase());
      const board = () => tab.screenshot({ x: 280, y: 100, width: 120, height: 60 });
      const blank = await board();
      await tab.stroke();
      assert.ok(!blank.equals(await board()));
      await tab.press("n");
      await tab.titled(/generation 1,/);
      const digest = await tab.digest();

      if (losesDevice) {
        await tab.page.evaluate(() => window.loseDevice());
        await tab.press("g");
        await tab.says(/The world goes on/);
        await tab.titled(/generation 1,/);
        assert.deepEqual([await tab.engine(), await tab.digest()], ["CPU", digest]);
      }
      await until(() => tab.stored("autosave.spore"));
      await tab.reload();
      assert.equal(await tab.digest(), digest);
    });
  });
}

describe("neither", () => {
  const fresh = profiles([...WEBGL, "--disable-3d-apis"]);

  test("the page says so, and still computes", async () => {
    const page = await (await fresh()).newPage();
    await page.goto(PAGE);
    await page.getByText("this browser offers neither").waitFor();
    assert.equal((await page.evaluate(() => window.sporelife.run({ size: "9x9", generations: 2 }))).generation, 2);
    await assert.rejects(page.evaluate(() => window.sporelife.run({ generations: 2, engine: "gpu" })), /needs WebGPU/);
  });
});
