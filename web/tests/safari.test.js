import assert from "node:assert/strict";
import { test } from "node:test";

import { WEBGL } from "./browser.js";
import { allowOnlyInEvents } from "./safari.js";
import { Tab, digestOf, profiles, until } from "./support.js";

const fresh = profiles(WEBGL);
const PHONE = { hasTouch: true, isMobile: true, viewport: { width: 390, height: 844 } };

async function open(options, fragment) {
  const profile = await fresh(options);
  await profile.addInitScript(allowOnlyInEvents);
  return Tab.open(profile, fragment);
}

const refusals = (tab) => tab.page.evaluate(() => window.refusals);

test("keys open the picker and copy during their event, even text that is ready later", async () => {
  const tab = await open({}, "#preset=conway");
  const link = await tab.copy();
  await tab.stroke();
  assert.notEqual(digestOf(await tab.copy()), digestOf(link));
  await tab.press("Control+a");
  assert.match(await tab.copy("Control+c"), /rule = B3\/S23/);
  assert.match(await tab.copy("Control+x"), /rule = B3\/S23/);
  await tab.titled(/ 0 cells/);
  await tab.pick("docs/demo.sporec");
  await tab.titled(/replay/);
  assert.deepEqual(await refusals(tab), []);
});

test("a copy that gives no text leaves the clipboard as it was, and the next one works", async () => {
  const tab = await open({ reducedMotion: "reduce" }, "#size=1000x1000&seed=1");
  await tab.pick("docs/search.png");
  await tab.says(/read as a picture/);
  await tab.setClipboard("before");
  await tab.press("Alt+c");
  await tab.says(/too large to copy/);
  assert.equal(await tab.clipboard(), "before");
  await tab.press("Alt+n");
  await tab.titled(/ 0 cells/);
  assert.match(await tab.copy(), /#v=1/);
  assert.deepEqual(await refusals(tab), []);
});

for (const [hand, options, places] of [
  ["mouse", {}, { file: [20, 14], open: [50, 42], edit: [60, 14], paste: [90, 229], view: [100, 14], full: [130, 414] }],
  ["finger", PHONE, { file: [30, 27], open: [50, 78], edit: [80, 27], paste: [100, 433], view: [130, 27], full: [160, 786] }],
]) {
  test(`a ${hand} opens the picker, pastes and fills the screen during its event`, async () => {
    const tab = await open(options, "#preset=conway");
    const choose = async (...names) => {
      for (const name of names) {
        await (options.hasTouch ? tab.page.touchscreen.tap(...places[name]) : tab.page.mouse.click(...places[name]));
        await tab.settle();
      }
    };
    await tab.setClipboard("https://example.org/#size=9x9&soup=100&rule=B/S012345678");
    await choose("edit", "paste");
    await tab.titled(/ 81 cells/);
    await Promise.all([tab.page.waitForEvent("filechooser"), choose("file", "open")]);
    await choose("view", "full");
    await until(() => tab.page.evaluate(() => Boolean(document.fullscreenElement)));
    assert.deepEqual(await refusals(tab), []);
  });
}
