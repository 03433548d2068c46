// The hosted page: it installs, opens offline, and is updated without losing a world.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, readdirSync } from "node:fs";
import { createServer } from "node:http";
import { extname } from "node:path";
import { describe, test } from "node:test";

import { WEBGL } from "./browser.js";
import { Tab, profiles, until } from "./support.js";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".png": "image/png", ".webmanifest": "application/manifest+json" };

/**
 * Serves the built files from a folder of a host, until the test ends. The test may change them.
 * @param {import("node:test").TestContext} context
 */
async function host(context) {
  const files = new Map(readdirSync("target/web").map((name) => [name, readFileSync(`target/web/${name}`)]));
  const server = createServer((request, response) => {
    const name = request.url.replace(/^\/life\/|\?.*/g, "") || "index.html";
    response.writeHead(files.has(name) ? 200 : 404, { "Content-Type": TYPES[extname(name)] ?? "text/plain" }).end(files.get(name));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  context.after(close);
  const replace = (name, before, after) => files.set(name, String(files.get(name)).replace(before, after));
  return {
    address: `http://127.0.0.1:${server.address().port}/life/`,
    files,
    close,
    publishUpdate() {
      replace("index.html", '<html lang="en">', '<html lang="en-GB">');
      replace("sporelife-worker.js", /VERSION = "\w+"/, 'VERSION = "next"');
    },
  };
}

const cacheNames = (tab) => tab.page.evaluate(() => caches.keys());
const isUpdated = (tab) => tab.page.evaluate(() => document.documentElement.lang === "en-GB");

async function install(profile, address) {
  const tab = await Tab.open(profile, address);
  await tab.page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
  return tab;
}

/** Gives the state in which the new worker ends. */
const update = (tab) =>
  tab.page.evaluate(async () => {
    const { installing } = await (await navigator.serviceWorker.ready).update();
    while (!["activated", "redundant"].includes(installing.state)) {
      await new Promise((resolve) => installing.addEventListener("statechange", resolve, { once: true }));
    }
    return installing.state;
  });

describe("the hosted page", () => {
  const newProfile = profiles(WEBGL, /\/life\/(sporelife[\w.-]+)?(\?\w+)?$/);

  test("has a manifest with icons, and opens a link offline", async (context) => {
    const [site, profile] = [await host(context), await newProfile()];
    const tab = await install(profile, site.address);
    await tab.page.waitForSelector("link[rel=manifest]", { state: "attached" });
    const { data, errors } = await (await profile.newCDPSession(tab.page)).send("Page.getAppManifest");
    assert.deepEqual(errors, []);
    assert.deepEqual(JSON.parse(data).icons.map((icon) => site.files.has(icon.src)), [true, true]);
    await tab.page.close();

    site.close();
    await (await Tab.open(profile, `${site.address}index.html?engine=cpu#preset=microbes`)).titled(/generation [1-9]/);
  });

  test("keeps a drawing through an update, and through one that fails", async (context) => {
    const site = await host(context);
    const tab = await install(await newProfile(), site.address);
    await tab.press("Alt+n");
    await tab.stroke();
    const drawing = await tab.digest();

    site.publishUpdate();
    const icon = site.files.get("sporelife.png");
    site.files.delete("sporelife.png");
    assert.equal(await update(tab), "redundant");
    await tab.reload();
    assert.deepEqual([await isUpdated(tab), await tab.digest()], [false, drawing]);

    site.files.set("sporelife.png", icon);
    await tab.stroke(200);
    const more = await tab.digest();
    await tab.page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
    await until(async () => (await cacheNames(tab)).every((name) => name.endsWith(" next")));
    assert.deepEqual([await isUpdated(tab), await tab.digest()], [false, more], "the open page is left alone");
    site.close();
    await tab.reload();
    assert.deepEqual([await isUpdated(tab), await tab.digest()], [true, more]);
  });
});
