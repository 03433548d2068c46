import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { describe, test } from "node:test";

import { BROWSERS, Tab } from "./support.js";

/** A short recording of a still board with a band of each of three colors. */
const BANDS = `sporelife recording 2
0 0 size 30x6
0 0 block red 0,0 9,5
0 0 block green 10,0 19,5
0 0 block blue 20,0 29,5
0.2 0 end
`;

/** @param {string} file */
function firstFrame(file) {
  return execFileSync("ffmpeg", ["-v", "error", "-i", file, ..."-frames:v 1 -f rawvideo -pix_fmt rgb24 -".split(" ")], {
    maxBuffer: 1 << 28,
  });
}

/** @param {string} file */
function probe(file) {
  return JSON.parse(execFileSync("ffprobe", ["-v", "error", "-show_streams", "-of", "json", file], { encoding: "utf8" })).streams[0];
}

async function openBands(profile) {
  const tab = await Tab.open(profile, "#preset=conway");
  await tab.drop("bands.sporec", BANDS);
  await tab.titled(/replay/);
  return tab;
}

for (const { name, profiles } of BROWSERS.filter((it) => !it.hasWebGpu)) {
  describe(name, () => {
    const fresh = profiles();

    test("an MP4 declares BT.709, and has the colors of the GIF", async () => {
      const tab = await openBands(await fresh());
      await tab.askToExport();
      const gif = await tab.download(`${name}.gif`);
      await tab.askToExport();
      const mp4 = await tab.download(`${name}.mp4`);
      const stream = probe(mp4);
      const tags = [stream.color_space, stream.color_primaries, stream.color_transfer, stream.color_range];
      assert.deepEqual(tags, ["bt709", "bt709", "bt709", "tv"]);

      const { width, height } = probe(gif);
      const [exact, lossy] = [firstFrame(gif), firstFrame(mp4)];
      const colors = new Set();
      for (const part of [1 / 6, 3 / 6, 5 / 6]) {
        const at = (frame, stride) => [...frame.subarray(3 * ((height >> 1) * stride + Math.floor(width * part))).subarray(0, 3)];
        const [expected, found] = [at(exact, width), at(lossy, stream.width)];
        assert.ok(expected.every((value, i) => Math.abs(value - found[i]) <= 6), `${found} for ${expected}`);
        colors.add(String(expected));
      }
      assert.equal(colors.size, 3);
    });
  });
}

/** `window.spoil` takes a frame's bytes and number, and gives the bytes to put in their place, or none to drop it. */
function spoilFrames() {
  // A new tab is blank at first, and has no WebCodecs then.
  if (!window.VideoEncoder) return;
  window.VideoEncoder = class extends VideoEncoder {
    constructor({ output, error }) {
      let number = 0;
      const spoiled = (chunk) => {
        const bytes = new Uint8Array(chunk.byteLength);
        chunk.copyTo(bytes);
        const data = window.spoil(bytes, ++number);
        if (data) output(new EncodedVideoChunk({ type: chunk.type, timestamp: chunk.timestamp, data: Uint8Array.from(data) }));
      };
      super({ output: spoiled, error });
    }
  };
}

describe("an encoder that gives bad frames", () => {
  const fresh = BROWSERS.find((it) => it.name === "Firefox with WebGL2").profiles();

  test("fails the export in words, and the page goes on", async () => {
    const profile = await fresh();
    await profile.addInitScript(spoilFrames);
    const tab = await openBands(profile);
    for (const [spoil, words] of [
      [(bytes, number) => (number === 2 ? [] : bytes), /number 2: it holds no picture/],
      [(bytes) => bytes.subarray(0, 7), /number 1: its sequence parameters are damaged/],
      [(bytes, number) => number !== 2 && bytes, /gave \d+ of the clip's \d+ frames/],
    ]) {
      await tab.page.evaluate(`void (window.spoil = ${spoil})`);
      await tab.askToExport();
      await tab.name("bad.mp4");
      await tab.says(words);
    }
  });
});
