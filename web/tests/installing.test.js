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
  const site = { files, status: 200 };
  const server = createServer((request, response) => {
    const name = request.url.replace(/^\/life\/|\?.*/g, "") || "index.html";
    response.writeHead(files.has(name) ? site.status : 404, { "Content-Type": TYPES[extname(name)] ?? "text/plain" });
    response.end(files.get(name));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  context.after(close);
  return Object.assign(site, { address: `http://127.0.0.1:${server.address().port}/life/`, close });
}

const isUpdated = (tab) => tab.page.evaluate(() => document.documentElement.lang === "en-GB");

async function install(profile, address) {
  const tab = await Tab.open(profile, address);
  await tab.page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
  return tab;
}

describe("the hosted page", () => {
  const newProfile = profiles(WEBGL, /\/life\/(index\.html|sporelife[\w.-]+)?(\?[\w=]+)?$/);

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

  test("keeps a drawing through a broken host and an update, and then has the update offline", async (context) => {
    const site = await host(context);
    const tab = await install(await newProfile(), `${site.address}#preset=conway`);
    await tab.stroke();
    const drawing = await tab.digest();
    const reloaded = () => tab.reload().then(async () => [await isUpdated(tab), await tab.digest()]);

    site.files.set("index.html", String(site.files.get("index.html")).replace('<html lang="en">', '<html lang="en-GB">'));
    site.status = 503;
    assert.deepEqual(await reloaded(), [false, drawing]);
    site.status = 200;
    assert.deepEqual(await reloaded(), [true, drawing]);
    await until(() => tab.page.evaluate(async () => (await (await caches.match("./")).text()).includes("en-GB")));
    site.close();
    assert.deepEqual(await reloaded(), [true, drawing]);
  });
});
