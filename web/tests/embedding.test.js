import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { PAGE, WEBGL } from "./browser.js";
import { Tab, profiles, until } from "./support.js";

const fresh = profiles(WEBGL);

/** Serves the page at /sporelife, and `site.article` at every other path. */
async function serve(t) {
  const [page, site] = [readFileSync("target/web/index.html"), { article: "" }];
  const server = createServer(({ url }, reply) => reply.setHeader("Content-Type", "text/html").end(url === "/sporelife" ? page : site.article));
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  t.after(() => server.close());
  return Object.assign(site, { address: `http://127.0.0.1:${server.address().port}` });
}

/** Makes any use of storage an error, which fails the test. */
function forbidStorage() {
  for (const name of ["indexedDB", "localStorage", "sessionStorage"]) {
    Object.defineProperty(window, name, { get: () => console.error(`${name} was used`) });
  }
}

const generationOf = async (frame) => Number(/generation (\d+)/.exec(await frame.title())?.[1] ?? -1);

test("copied iframes play side by side, store nothing, let the page scroll, and rest out of view", async (t) => {
  const site = await serve(t);
  const author = await Tab.open(await fresh(), `${site.address}/sporelife#preset=reef&size=48x16&seed=1`);
  const iframe = await author.copy("Alt+i");
  await author.page.close();
  site.article = `<link rel="icon" href="data:,">${iframe}<br>${iframe}<div style="height: 9000px"></div>`;

  const profile = await fresh();
  await profile.addInitScript(forbidStorage);
  const page = await profile.newPage();
  await page.goto(site.address);
  await until(() => page.frames().length === 3);
  const frames = page.frames().slice(1);
  for (const frame of frames) await until(async () => (await generationOf(frame)) > 5);

  await page.mouse.click(100, 100);
  await page.keyboard.press("Space");
  await until(() => page.evaluate(() => scrollY > 100));
  await sleep(500);
  await page.evaluate(() => scrollTo(0, 0));

  await frames[0].click("text=Pause");
  await until(async () => /paused/.test(await frames[0].title()));
  const link = await frames[0].getAttribute("text=Open in Sporelife", "href");
  assert.ok(link.includes("rule=B345/S34"), link);
  assert.ok(!link.includes("controls"), link);

  await page.mouse.move(100, 110);
  await page.mouse.wheel(0, 3000);
  await until(() => page.evaluate(() => scrollY >= 3000));

  // A world that played on while it was out of view would be 100 generations further by the end of this wait.
  const before = await generationOf(frames[1]);
  await sleep(5000);
  await page.evaluate(() => scrollTo(0, 0));
  const after = await until(async () => ((await generationOf(frames[1])) > before + 15 ? generationOf(frames[1]) : 0));
  assert.ok(after < before + 100, `${before} to ${after}`);
});

test("#show plays without controls until Esc puts its world on the board", async () => {
  const tab = new Tab(await (await fresh({ viewport: { width: 400, height: 250 } })).newPage());
  await tab.page.goto(`${PAGE}#show&rule=B/S012345678/R300/M&soup=100&speed=1`);
  await tab.titled(/Sporelife: show/);
  await until(async () => (await tab.page.$eval("#screen", (it) => it.style.cursor)) === "none");
  assert.equal(await tab.stored("autosave.spore"), "");
  await tab.press("Escape");
  await tab.titled(/ 16,000 cells, playing/);
});
