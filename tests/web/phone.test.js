import assert from "node:assert/strict";
import { test } from "node:test";

import { WEBGL } from "./browser.js";
import { overlayKeyboard } from "./safari.js";
import { Tab, native, profiles, until } from "./support.js";

const fresh = profiles(WEBGL);
const PHONE = { hasTouch: true, isMobile: true, deviceScaleFactor: 3, reducedMotion: "reduce" };

/** Each step has the place of every finger. */
async function touch(tab, ...steps) {
  const debug = await tab.page.context().newCDPSession(tab.page);
  for (const [i, step] of [...steps, []].entries()) {
    const type = i === 0 ? "touchStart" : step.length ? "touchMove" : "touchEnd";
    await debug.send("Input.dispatchTouchEvent", { type, touchPoints: step.map(([x, y], id) => ({ x, y, id })) });
    await tab.settle();
  }
}

for (const [width, height] of [[390, 844], [844, 390]]) {
  test(`at ${width}x${height} one finger draws and two zoom the board, and never the page`, async () => {
    const tab = await Tab.open(await fresh({ ...PHONE, viewport: { width, height } }), "#soup=0");
    const drawn = async (y) => {
      const before = await tab.cells();
      await touch(tab, [[160, y]], [[190, y]], [[220, y]]);
      return until(async () => (await tab.cells()) - before);
    };
    const whole = await drawn(180);
    await touch(tab, [[175, 220], [205, 220]], [[160, 220], [220, 220]], [[130, 220], [250, 220]]);
    assert.equal(await tab.cells(), whole);
    const zoomed = await drawn(260);
    assert.ok(whole > 12 && zoomed < whole / 2, `${whole} cells, and then ${zoomed}`);

    const measure = () => {
      const canvas = document.querySelector("canvas");
      return [canvas.width, canvas.height, visualViewport.scale, scrollX, scrollY];
    };
    assert.deepEqual(await tab.page.evaluate(measure), [3 * width, 3 * height, 1, 0, 0]);
  });
}

test("the board is 100x150, and the rule is typed on the phone's keyboard", async () => {
  const tab = await Tab.open(await fresh({ ...PHONE, deviceScaleFactor: 1, viewport: { width: 390, height: 844 } }));
  await touch(tab, [[360, 27]]);
  await touch(tab, [[340, 385]]);
  await tab.page.waitForFunction(() => document.activeElement.id === "keyboard");
  // As a phone does it, with no key events.
  await tab.page.evaluate(() => {
    for (let i = 0; i < 30; i++) document.execCommand("delete");
    document.execCommand("insertText", false, "B36/S23");
  });
  await tab.press("Shift", "Enter");
  const { rule, width, height } = native("--generations", "0", await tab.copy());
  assert.deepEqual([rule, width, height], ["B36/S23", 100, 150]);
});

test("the page slides up so that Safari's keyboard does not cover the field, and taps still land", async () => {
  const profile = await fresh({ ...PHONE, deviceScaleFactor: 1, viewport: { width: 390, height: 844 } });
  await profile.addInitScript(overlayKeyboard);
  const tab = await Tab.open(profile, "#soup=0");
  const top = () => tab.page.evaluate(() => document.querySelector("canvas").getBoundingClientRect().top);
  const isTyping = () => tab.page.evaluate(() => document.activeElement.id === "keyboard");
  const [field, visible] = [385, 300];
  await touch(tab, [[360, 27]]);
  await touch(tab, [[340, field]]);
  await until(isTyping);
  await tab.page.evaluate((pixels) => window.coverWithKeyboard(pixels), 844 - visible);
  const shown = field + (await top());
  assert.ok(shown > 22 && shown < visible - 22, `the field is at ${shown}`);

  await tab.press("Escape");
  await until(async () => !(await isTyping()));
  await touch(tab, [[340, shown]]);
  await until(isTyping);
  assert.equal(await tab.cells(), 0);
  await tab.page.evaluate(() => window.coverWithKeyboard(0));
  assert.equal(await top(), 0);
});
