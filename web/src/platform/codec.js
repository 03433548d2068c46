// H.264 through WebCodecs.

/** Baseline, in which frames keep their order, at a level that reaches 3840x2160. */
const CODEC = "avc1.42e034";
/** Sharp cells need far more than filmed video does. */
const BITS_A_PIXEL = 0.4;
const MAX_QUEUED = 2;
/** @type {VideoColorSpaceInit} */
const COLORS = { matrix: "bt709", primaries: "bt709", transfer: "bt709", fullRange: false };

let canEncode = false;
void supported(640, 360, 30).then((config) => (canEncode = Boolean(config)));

export const encodesVideo = () => canEncode;

/**
 * @param {number} width
 * @param {number} height
 * @param {number} framerate
 */
async function supported(width, height, framerate) {
  const bitrate = Math.round(Math.min(Math.max(width * height * framerate * BITS_A_PIXEL, 2e6), 1e8));
  if (typeof VideoEncoder === "undefined") return undefined;
  /** @type {VideoEncoderConfig} */
  const config = { codec: CODEC, width, height, framerate, bitrate, avc: { format: "annexb" } };
  const answer = await VideoEncoder.isConfigSupported(config).catch(() => undefined);
  return answer?.supported ? config : undefined;
}

/**
 * @param {number} width Even, as is the height.
 * @param {number} height
 * @param {number} fps
 */
export async function openCodec(width, height, fps) {
  const config = await supported(width, height, fps);
  if (!config) throw new Error(`this browser encodes no ${width}x${height} video`);
  /** @type {{ bytes: Uint8Array, isKey: boolean }[]} */
  const chunks = [];
  /** @type {Error | undefined} */
  let failure;
  let frames = 0;
  const encoder = new VideoEncoder({
    output(chunk) {
      const bytes = new Uint8Array(chunk.byteLength);
      chunk.copyTo(bytes);
      chunks.push({ bytes, isKey: chunk.type === "key" });
    },
    error: (error) => (failure = error),
  });
  encoder.configure(config);
  return {
    /** @param {Uint8Array} planes Y, U and V, in COLORS. */
    async add(planes) {
      while (!failure && encoder.encodeQueueSize > MAX_QUEUED) {
        await new Promise((resolve) => setTimeout(resolve, 2));
      }
      if (failure) throw failure;
      const timestamp = Math.round((frames * 1e6) / fps);
      const frame = new VideoFrame(planes, { format: "I420", colorSpace: COLORS, codedWidth: width, codedHeight: height, timestamp });
      encoder.encode(frame, { keyFrame: frames++ % (2 * fps) === 0 });
      frame.close();
    },
    async finish() {
      // A failed encoder is closed, and flushing it would only say so.
      if (!failure) await encoder.flush();
      if (failure) throw failure;
      return chunks;
    },
    close() {
      if (encoder.state !== "closed") encoder.close();
    },
  };
}
