import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { PAGE, WEBGL } from "./browser.js";
import { Tab, digestOf, native, profiles, until } from "./support.js";

const fresh = profiles(WEBGL);

test("a static host serves a soup by its link, which is copied as it came", async (t) => {
  const page = readFileSync("target/web/index.html");
  const server = createServer((_, reply) => reply.setHeader("Content-Type", "text/html").end(page));
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  t.after(() => server.close());
  const [host, options] = [`http://127.0.0.1:${server.address().port}/life.html`, "rule=B3/S23&size=200x150&soup=20&colors=3&seed=7&edges=wrap"];
  const tab = await Tab.open(await fresh({ reducedMotion: "reduce" }), `${host}#${options}`);
  const link = await tab.copy();
  assert.equal(link, `${host}#v=1&${options}`);
  await tab.press("Control+s");
  const save = await tab.download("a/soup");
  assert.deepEqual([basename(save), digestOf(save)], ["a_soup.spore", digestOf(link)]);
});

test("a link is followed even if the page rewrites its address at that moment", async () => {
  const tab = await Tab.open(await fresh({ reducedMotion: "reduce" }), "#size=50x50&seed=1");
  await tab.page.evaluate(() => {
    const old = location.href;
    location.hash = "size=50x50&seed=2";
    history.replaceState(null, "", old);
  });
  await until(async () => (await tab.copy()).includes("seed=2&"));
});

test("a link, a page and a picture give an edited world to a fresh profile and to the desktop", async () => {
  const tab = await Tab.open(await fresh(), "#preset=conway");
  await tab.stroke();
  const link = await tab.copy();
  await tab.press("Alt+s");
  const page = await tab.download("</script>");
  await tab.press("Alt+p");
  const picture = await tab.download("shot");
  const digest = digestOf(link);
  assert.equal(native("--generations", "0", link).population[0], await tab.cells());
  assert.deepEqual([digestOf(page), digestOf(picture)], [digest, digest]);

  assert.equal(await (await Tab.open(await fresh(), link)).digest(), digest);
  const friend = await Tab.open(await fresh(), pathToFileURL(page).href);
  assert.equal(await friend.digest(), digest);
  await friend.press("Alt+n");
  await friend.titled(/ 0 cells/);
  await friend.pick(picture);
  await until(friend.cells);
  assert.equal(await friend.digest(), digest);
});

test("a bad link, an oversized one and a strange file cost nothing", async () => {
  const tab = await Tab.open(await fresh(), "#preset=conway");
  await tab.stroke();
  const digest = await tab.digest();
  await tab.page.goto(`${PAGE}#size=9000x9000`);
  await tab.says(/has room for \d+x\d+ cells/);
  await tab.pick("docs/demo.gif");
  await tab.says(/this is a GIF picture/);
  await until(() => tab.stored("autosave.spore"));
  await tab.page.goto(`${PAGE}#rule=B9`);
  await tab.reload();
  await tab.says(/Cannot open the link: `rule=B9`/);
  assert.equal(await tab.digest(), digest);
});

test("a drawing on the default soup goes to a fresh profile as a short link, in its palette", async () => {
  const tab = await Tab.open(await fresh({ reducedMotion: "reduce" }), "#size=500x500&seed=1&palette=paper");
  await tab.press("n", "n");
  await tab.stroke();
  const link = await tab.copy();
  assert.ok(link.length < 1000 && link.endsWith("&palette=paper"), link);
  assert.equal(native("--generations", "0", link).generation, 2);

  const friend = await Tab.open(await fresh({ reducedMotion: "reduce" }), link);
  await until(async () => (await friend.cells()) === (await tab.cells()));
  assert.equal(await friend.copy(), link);
  await friend.pick("docs/search.png");
  await friend.says(/read as a picture/);
});

test("files are dropped, and patterns and links copied and pasted", async () => {
  const tab = await Tab.open(await fresh(), "#preset=conway");
  await tab.drop("glider.rle", "bo$2bo$3o!");
  await tab.titled(/ 5 cells/);
  await tab.press("Control+a");
  assert.match(await tab.copy("Control+c"), /rule = B3\/S23/);
  await tab.page.evaluate(() => navigator.clipboard.writeText("https://example.org/#preset=conway"));
  await tab.press("Control+v");
  await tab.titled(/ 3 cells/);
});

test("a recording replays, is exported as GIF and MP4, and travels in a page", async () => {
  const tab = await Tab.open(await fresh(), "#preset=conway");
  await tab.press("v", "v", "Alt+Shift+R");
  await tab.titled(/recording/);
  await tab.stroke();
  await tab.press("n");
  const digest = await tab.digest();
  await tab.press("Alt+Shift+R");
  await tab.says(/Recorded.*$/);
  await tab.page.mouse.click(529, 470);
  await tab.titled(/generation 1,.*paused, replay/);

  await tab.press("Alt+s");
  const page = await tab.download("demo");
  assert.equal(native(page).digest, digest);
  for (const [name, codec] of [["clip.gif", "gif"], ["clip.mp4", "h264"]]) {
    await tab.press("Control+e");
    await tab.page.mouse.click(660, 433);
    const clip = await tab.download(name);
    const probe = ["-v", "error", "-count_frames", "-show_streams", "-of", "json", clip];
    const [stream] = JSON.parse(execFileSync("ffprobe", probe, { encoding: "utf8" })).streams;
    const [, frames] = await tab.says(new RegExp(`Exported (\\d+) frames to ${basename(clip)}`));
    assert.deepEqual([stream.codec_name, stream.nb_read_frames], [codec, frames]);
  }
  const friend = await Tab.open(await fresh(), pathToFileURL(page).href);
  await friend.titled(/generation 1,.*paused, replay/);
});
