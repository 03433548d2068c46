// Names that a tab holds for as long as it lives, as Web Locks. A page that is served without TLS has none.

/** This suffix ends the name of each of this tab's locks, so that they never wait for another tab's and can be told apart. */
const OWNER = `#${Math.random()}`;

/** @type {Map<number, (value?: unknown) => void>} */
const releases = new Map();
let count = 0;
/** @type {Set<string>} */
let heldElsewhere = new Set();

/** @param {string} name */
export function hold(name) {
  const released = new Promise((resolve) => releases.set(++count, resolve));
  navigator.locks?.request(name + OWNER, { mode: "shared" }, () => released).catch(() => {});
  return count;
}

/** @param {number} number */
export function release(number) {
  releases.get(number)?.();
  releases.delete(number);
}

/** @param {string} name As of the last `refreshHolds`. */
export const isHeld = (name) => heldElsewhere.has(name);

export async function refreshHolds() {
  const locks = await navigator.locks?.query().catch(() => undefined);
  const names = (locks?.held ?? []).map(({ name = "" }) => name).filter((name) => !name.endsWith(OWNER));
  heldElsewhere = new Set(names.map((name) => name.split("#")[0]));
}
