// Scripts that watch or slow a page's WebGPU device. Each is run in the page, before its own.
// They also run in the blank page that a tab starts with, which has no WebGPU.

/** Keeps `window.memory`: the bytes of all buffers and textures that have been made, and of those not destroyed since. */
export function countMemory() {
  if (!("GPUBuffer" in globalThis)) return;
  const memory = { made: 0, held: 0 };
  const sizes = new WeakMap();
  /** @type {Record<string, number>} */
  const texelBytes = { rgba32uint: 16, rgba16uint: 8, depth16unorm: 2 };
  /**
   * @param {any} resources The prototype of what `method` makes.
   * @param {string} method
   * @param {(resource: any) => number} bytesOf
   */
  const watch = (resources, method, bytesOf) => {
    const devices = /** @type {any} */ (globalThis).GPUDevice.prototype;
    const [make, destroy] = [devices[method], resources.destroy];
    devices[method] = function (/** @type {object} */ descriptor) {
      const resource = make.call(this, descriptor);
      sizes.set(resource, bytesOf(resource));
      memory.made += sizes.get(resource);
      memory.held += sizes.get(resource);
      return resource;
    };
    resources.destroy = function () {
      memory.held -= sizes.get(this) ?? 0;
      sizes.delete(this);
      destroy.call(this);
    };
  };
  const { GPUBuffer, GPUTexture } = /** @type {any} */ (globalThis);
  watch(GPUBuffer.prototype, "createBuffer", (it) => it.size);
  watch(GPUTexture.prototype, "createTexture", (it) => it.width * it.height * it.depthOrArrayLayers * (texelBytes[it.format] ?? 4));
  Object.assign(globalThis, { memory });
}

/** Has every read-back arrive 100 ms late. */
export function delayReadBacks() {
  if (!("GPUBuffer" in globalThis)) return;
  const buffers = /** @type {any} */ (globalThis).GPUBuffer.prototype;
  const map = buffers.mapAsync;
  buffers.mapAsync = async function (/** @type {number[]} */ ...range) {
    await map.apply(this, range);
    await new Promise((resolve) => setTimeout(resolve, 100));
  };
}
