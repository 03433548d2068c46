import assert from "node:assert/strict";
import { test } from "node:test";

import { WEBGL } from "./browser.js";
import { overlayKeyboard } from "./safari.js";
import { Tab, native, profiles, until } from "./support.js";

const fresh = profiles(WEBGL);
const PHONE = { hasTouch: true, isMobile: true, deviceScaleFactor: 3, reducedMotion: "reduce" };

/**
 * Each step has the place of every finger, or is a wait in milliseconds. A finger lands in the first step that has it.
 * With `isQuick` no frame is drawn between the steps.
 */
async function gesture(tab, steps, isQuick) {
  const debug = await tab.page.context().newCDPSession(tab.page);
  const sent = [];
  let fingers = 0;
  for (const step of [...steps, []]) {
    if (typeof step === "number") {
      await tab.page.waitForTimeout(step);
      continue;
    }
    const type = step.length > fingers ? "touchStart" : step.length ? "touchMove" : "touchEnd";
    fingers = step.length;
    sent.push(debug.send("Input.dispatchTouchEvent", { type, touchPoints: step.map(([x, y], id) => ({ x, y, id })) }));
    if (!isQuick) await sent.at(-1).then(() => tab.settle());
  }
  await Promise.all(sent);
  await tab.settle();
}

const touch = (tab, ...steps) => gesture(tab, steps, false);
const flick = (tab, ...steps) => gesture(tab, steps, true);
const upright = async (address) =>
  Tab.open(await fresh({ ...PHONE, deviceScaleFactor: 1, viewport: { width: 390, height: 844 } }), address);
const ruleOf = async (tab) => native("--generations", "0", await tab.copy()).rule;

/** Places on an upright phone, the last three with the settings open. */
const [SETTINGS, RULE_FIELD, BIRTH_MAXIMUM, SURVIVAL_MAXIMUM] = [[360, 27], [340, 385], [256, 466], [256, 528]];

for (const [width, height] of [[390, 844], [844, 390]]) {
  test(`at ${width}x${height} one finger draws and two zoom the board, and never the page`, async () => {
    const tab = await Tab.open(await fresh({ ...PHONE, viewport: { width, height } }), "#soup=0");
    await tab.press("p");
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
  const tab = await upright();
  await touch(tab, [SETTINGS]);
  await touch(tab, [RULE_FIELD]);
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
  const [field, visible] = [RULE_FIELD[1], 300];
  await touch(tab, [SETTINGS]);
  await touch(tab, [RULE_FIELD]);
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

test("a swipe that starts on a slider scrolls, and a quick drag moves the slider that it began on", async () => {
  const tab = await upright("#rule=B3/S23&soup=0");
  await touch(tab, [SETTINGS]);
  const [x, y] = BIRTH_MAXIMUM;
  await flick(tab, [[x, y]], [[x + 40, y]], [[x + 80, y + 10]], [[x + 120, SURVIVAL_MAXIMUM[1]]]);
  await until(async () => (await ruleOf(tab)) !== "B3/S23");
  assert.equal(await ruleOf(tab), "B345678/S23");

  const field = () => tab.screenshot({ x: 10, y: RULE_FIELD[1] - 10, width: 300, height: 20 });
  const before = await field();
  await touch(tab, [SURVIVAL_MAXIMUM], ...[20, 50, 100].map((up) => [[x + 4, SURVIVAL_MAXIMUM[1] - up]]));
  assert.equal(await ruleOf(tab), "B345678/S23");
  assert.notDeepEqual(await field(), before);
});

test("a second finger that lands late leaves no cell, and a tap leaves one", async () => {
  const tab = await upright("#soup=0");
  await tab.press("p");
  await touch(tab, [[175, 220]], 600, [[177, 221]], [[177, 221], [215, 220]], [[130, 220], [250, 220]]);
  await touch(tab, [[200, 300]], [[203, 302]]);
  assert.equal(await until(tab.cells), 1);
});

test("a line's first point is marked, and does not outlast Clear", async () => {
  const tab = await upright("#soup=0");
  const around = () => tab.screenshot({ x: 130, y: 180, width: 40, height: 40 });
  const empty = await around();
  await tab.press("l");
  await touch(tab, [[150, 200]]);
  assert.notDeepEqual(await around(), empty);
  await tab.press("Alt+n");
  await touch(tab, [[250, 300]]);
  await touch(tab, [[280, 300]]);
  assert.ok((await until(tab.cells)) < 15);
});
