import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { PAGE, WEBGL } from "./browser.js";
import { loseConnections } from "./safari.js";
import { Tab, folder, profiles, until } from "./support.js";

const fresh = profiles(WEBGL);
const NOT_STORED = /only until this tab closes/;
const [PATTERNS, PATTERN_NAME] = [[213, 15], [340, 99]];

test("a stroke and the settings outlast a killed tab", async () => {
  const profile = await fresh();
  const tab = await Tab.open(profile, "#preset=conway");
  await tab.stroke();
  await tab.press("v", "4");
  const digest = await tab.digest();
  await until(async () => (await tab.stored("settings.json")).includes("yellow") && tab.stored("autosave.spore"));
  const debug = await profile.newCDPSession(tab.page);
  await Promise.all([tab.page.waitForEvent("crash"), void debug.send("Page.crash").catch(() => {})]);

  const next = await Tab.open(profile);
  await next.says(/Your world was kept/);
  assert.equal(await next.digest(), digest);
  await next.press("v");
  await next.says(/Flat:/);
});

test("a stroke outlasts a reload that follows at once, round after round, and so does another tab's", async () => {
  const profile = await fresh();
  const other = await Tab.open(profile, "#preset=conway");
  await other.stroke(400);
  const [theirs, tab] = [await other.digest(), await Tab.open(profile, "#preset=conway")];
  for (const y of [80, 130, 180]) {
    await tab.stroke(y);
    const cells = await tab.cells();
    await tab.reload();
    assert.equal(await tab.cells(), cells);
  }
  await other.page.bringToFront();
  await other.reload();
  assert.equal(await other.digest(), theirs);
});

test("a click outlasts a reload that comes before the next frame", async () => {
  const tab = await Tab.open(await fresh(), "#preset=conway");
  for (const [x, cells] of [[200, 4], [250, 5], [300, 6]]) {
    await tab.press("p");
    await tab.page.evaluate(() => addEventListener("pointerup", () => location.reload()));
    await Promise.all([tab.page.waitForEvent("load"), tab.page.mouse.click(x, 150)]);
    assert.equal(await tab.cells(), cells);
  }
});

test("a second tab that shows a drawing still has it after a reload", async () => {
  const profile = await fresh();
  const first = await Tab.open(profile, "#preset=conway");
  await first.stroke();
  await until(() => first.stored("autosave.spore"));
  const second = await Tab.open(profile);
  const digest = await second.digest();
  await first.page.bringToFront();
  const before = await first.stored("autosave.spore");
  await first.stroke(300);
  await until(async () => (await first.stored("autosave.spore")) !== before);
  await second.page.bringToFront();
  await second.reload();
  assert.equal(await second.digest(), digest);
});

test("a world's link stays in the address until an edit, and another `#` is no link", async () => {
  const profile = await fresh();
  const maker = await Tab.open(profile, "#preset=conway");
  await maker.stroke();
  const link = await maker.copy();
  const tab = await Tab.open(await fresh(), link);
  await tab.press("n");
  await tab.titled(/generation 1/);
  await until(() => tab.stored("autosave.spore"));
  assert.equal(tab.page.url(), link);
  await tab.stroke(300);
  await until(() => tab.page.url() === PAGE);

  const visitor = await Tab.open(await fresh(), "#History");
  assert.doesNotMatch(await visitor.page.innerText("#messages"), /link/);
});

test("reloading asks first while an export runs", async () => {
  const tab = await Tab.open(await fresh(), "#preset=conway");
  const isHeldUp = () => tab.page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
  assert.equal(await isHeldUp(), false);
  await tab.drop("long.sporec", "sporelife recording 2\n0 0 fill 30 1 1\n0 0 play\n3000 - end\n");
  await tab.titled(/replay/);
  await tab.askToExport();
  await tab.name("long.gif");
  await until(isHeldUp);
});

test("a playing world is kept as it goes, and the address never names another", async () => {
  const tab = await Tab.open(await fresh(), "#size=100x100&seed=3");
  await tab.press("5");
  await tab.stroke();
  await until(() => tab.page.url() === PAGE);
  const later = (await tab.generation()) + 20;
  const kept = async () => Buffer.from(await tab.stored("autosave.spore"), "latin1");
  await until(async () => (await kept()).length && (await kept()).readUInt32LE(28) > later);
  await tab.reload();
  assert.ok((await tab.generation()) > later);
});

test("each visit has a new seed, and reduced motion starts it paused", async () => {
  const tab = await Tab.open(await fresh({ reducedMotion: "reduce" }));
  const first = await tab.copy();
  assert.match(first, /#v=1&rule=B3\/S23\/E4\/D5\/R100\/M\/F&size=500x500&soup=15&colors=1&seed=\d+&edges=wall$/);
  assert.match(await tab.page.title(), /generation 0,.*paused/);
  await tab.reload();
  assert.notEqual(await tab.copy(), first);
});

test("two tabs keep their own worlds and each other's favorites", async () => {
  const profile = await fresh();
  const tabs = [await Tab.open(profile, "#preset=conway"), await Tab.open(profile, "#preset=conway")];
  const digests = [];
  for (const [i, tab] of tabs.entries()) {
    await tab.page.bringToFront();
    await tab.stroke(120 + 200 * i);
    digests.push(await tab.digest());
    await tab.star(`<b>tab ${i}`);
  }
  await until(async () => (await tabs[0].stored("autosaves.json")).match(/"edited":\[/g)?.length === 2);
  await until(async () => /<b>tab 0[^]*<b>tab 1/.test(await tabs[0].stored("favorites.json")));
  assert.notEqual(digests[0], digests[1]);
  for (const [i, tab] of tabs.entries()) {
    await tab.page.bringToFront();
    await tab.reload();
    assert.equal(await tab.digest(), digests[i]);
  }
});

test("a world that was only opened outlasts other tabs' visits", async () => {
  const profile = await fresh({ reducedMotion: "reduce" });
  const [tab, path] = [await Tab.open(profile), join(folder, "row.rle")];
  writeFileSync(path, "7o!");
  await tab.pick(path);
  await tab.titled(/\b7 cells/);
  await until(() => tab.stored("autosave.spore"));
  for (const seed of [1, 2]) {
    const newest = await tab.stored("autosave.spore");
    const other = await Tab.open(profile, `#size=50x50&seed=${seed}`);
    await other.press(" ");
    await until(async () => (await other.stored("autosave.spore")) !== newest);
    await other.page.close();
  }
  await tab.reload();
  assert.equal(await tab.cells(), 7);
});

test("storage that opens slowly or too late loses nothing", async () => {
  const profile = await fresh();
  const star = async (name, delay) => {
    const tab = new Tab(await profile.newPage());
    await tab.page.addInitScript((delay) => {
      const { set } = Object.getOwnPropertyDescriptor(IDBRequest.prototype, "onsuccess");
      Object.defineProperty(IDBOpenDBRequest.prototype, "onsuccess", {
        configurable: true,
        set(handler) {
          delete IDBOpenDBRequest.prototype.onsuccess;
          const late = () => setTimeout(() => ((window.hasOpened = true), handler()), delay);
          set.call(this, late);
        },
      });
    }, delay);
    await tab.page.goto(`${PAGE}#preset=conway`);
    await tab.titled(/generation/);
    const answer = delay > 10_000 ? NOT_STORED : undefined;
    await tab.star(name, answer);
    await tab.page.waitForFunction(() => window.hasOpened);
    await tab.star(`${name} again`, answer);
    return tab;
  };
  for (const [name, delay] of [["first", 0], ["slow", 5000]]) {
    const tab = await star(name, delay);
    await until(async () => (await tab.stored("favorites.json")).includes(`${name} again`));
    await tab.page.close();
  }
  const late = await star("late", 15_000);
  await late.says(/does not answer/);
  const { favorites } = JSON.parse(await late.stored("favorites.json"));
  assert.deepEqual(favorites.map(({ name }) => name), ["first", "first again", "slow", "slow again"]);
});

test("a connection that the browser ends is opened again, and nothing is lost meanwhile", async () => {
  const profile = await fresh();
  await profile.addInitScript(loseConnections);
  const tab = await Tab.open(profile, "#preset=conway");
  const isStored = (name) => until(async () => (await tab.stored("favorites.json")).includes(name));
  for (const how of ["closed", "lost"]) {
    await tab.page.evaluate((how) => window.loseDatabase(how), how);
    await tab.star(`after it was ${how}`);
    await isStored(`after it was ${how}`);
    assert.doesNotMatch(await tab.page.innerText("#messages"), /storage/);
  }
  await tab.page.evaluate(() => ((window.isDatabaseDown = true), window.loseDatabase("lost")));
  await tab.star("while it was down", NOT_STORED);
  await tab.says(/storage cannot be used/);
  await tab.page.evaluate(() => (window.isDatabaseDown = false));
  await isStored("while it was down");
  assert.equal(JSON.parse(await tab.stored("favorites.json")).favorites.length, 3);
});

test("saving goes on after the site's data is cleared under an open tab", async () => {
  const profile = await fresh();
  const tab = await Tab.open(profile, "#preset=conway");
  await tab.star("before");
  await until(async () => (await tab.stored("favorites.json")).includes("before"));
  await tab.page.evaluate(() => new Promise((resolve) => (indexedDB.deleteDatabase("sporelife").onsuccess = resolve)));
  await tab.star("after");
  await until(async () => (await tab.stored("favorites.json")).includes("after"));
});

test("persistent storage is asked for once, and only when the user has made something", async () => {
  for (const make of [(tab) => tab.stroke(), (tab) => tab.star("mine")]) {
    const profile = await fresh();
    await profile.addInitScript(() => {
      window.asked = 0;
      if (navigator.storage) navigator.storage.persist = async () => (window.asked++, false);
    });
    const tab = await Tab.open(profile, "#size=100x100&seed=3");
    const asked = () => tab.page.evaluate(() => window.asked);
    await until(() => tab.stored("autosave.spore"));
    await tab.press("4");
    await until(() => tab.stored("settings.json"));
    await tab.press(" ");
    await tab.titled(/paused/);
    assert.equal(await asked(), 0);
    await make(tab);
    await until(asked);
    await tab.star("another");
    await until(async () => (await tab.stored("favorites.json")).includes("another"));
    assert.equal(await asked(), 1);
  }
});

test("a recording that does not fit keeps nothing else out of storage", async () => {
  const profile = await fresh();
  await profile.addInitScript(() => {
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function (value, path) {
      if (!path.endsWith(".sporec")) return put.call(this, value, path);
      this.transaction.abort();
      throw new DOMException("", "QuotaExceededError");
    };
  });
  const tab = await Tab.open(profile, "#preset=conway");
  await tab.press("Alt+Shift+R");
  await tab.says(/is full/);
  await tab.star("kept");
  await until(async () => (await tab.stored("favorites.json")).includes("kept"));
});

test("storage that is refused or full is told once, and the page goes on", async () => {
  const refuse = () => (IDBFactory.prototype.open = () => { throw new DOMException("denied", "SecurityError"); });
  const fill = () => (IDBObjectStore.prototype.put = () => { throw new DOMException("", "QuotaExceededError"); });
  for (const [fault, words] of [[refuse, /cannot be used \(denied\)/], [fill, /is full/]]) {
    const profile = await fresh();
    await profile.addInitScript(fault);
    const tab = await Tab.open(profile, "#preset=conway");
    await tab.press("4", "m");
    await tab.says(words);
    // Its cross is as high as its lines put it.
    for (let y = 475; words.test(await tab.page.innerText("#messages")); y -= 8) {
      assert.ok(y > 400);
      await tab.page.mouse.click(573, y);
      await tab.settle();
    }
    await tab.star("kept", NOT_STORED);
    await tab.press("Control+a");
    for (const [x, y] of [PATTERNS, PATTERN_NAME]) {
      await tab.page.mouse.click(x, y);
      await tab.settle();
    }
    await tab.name("mine");
    await tab.says(/in the library only until/);
    assert.doesNotMatch(await tab.page.innerText("#messages"), /Added/);
    assert.doesNotMatch(await tab.page.innerText("#messages"), words);
  }
});

test("at full speed the page still takes keys, and a hidden tab rests", async () => {
  const tab = await Tab.open(await fresh(), "#size=200x200");
  await tab.press(..."+".repeat(14));
  await until(async () => (await tab.stored("settings.json")).includes("max"));
  await until(async () => (await tab.generation()) > 2000);

  // Playwright's pages are never hidden.
  const hide = (value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  };
  await tab.page.evaluate(hide, true);
  const rested = await until(async () => {
    const before = await tab.generation();
    await tab.page.waitForTimeout(1500);
    return (await tab.generation()) === before && before;
  });
  await tab.page.evaluate(hide, false);
  await until(async () => (await tab.generation()) > rested + 2000);
  await tab.press(" ");
  await tab.titled(/paused/);
});
