// What the page needs of the browser's window. dom.rs declares the same functions.

import { showError } from "./platform/errors.js";
import { untilShown } from "./embedding.js";
import { avoidKeyboard } from "./keyboard.js";

export { isEmbedded, setPlaying } from "./embedding.js";
export { setShowing } from "./show.js";
export { allStashed, setStashed } from "./stash.js";

/** The longest delay that a timer takes, in milliseconds. */
const LONGEST_DELAY = 2 ** 31 - 1;
const TAB_STATE = "sporelife";

/** @param {string} id */
export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

export const screen = element("screen");
export const keyboard = /** @type {HTMLInputElement} */ (element("keyboard"));

let isCrashed = false;
let draw = () => {};
/** When the frame that has been asked for is due, and its timer. */
let [due, timer] = [Infinity, 0];

export const hasCrashed = () => isCrashed;
export const measure = () => Float32Array.of(screen.clientWidth, screen.clientHeight, devicePixelRatio);
export const address = () => location.href;
/** @param {string} address */
export const setAddress = (address) => history.replaceState(null, "", address);
/** @param {string} query */
export const matchesMedia = (query) => matchMedia(query).matches;
/** @param {string} title */
export const setTitle = (title) => void (document.title = title);
/** @param {string} name */
export const setCursor = (name) => void (screen.style.cursor = name);

/** @param {string} text */
export function announce(text) {
  if (element("messages").textContent !== text) element("messages").textContent = text;
}

/** @param {string} engine */
export function nameEngine(engine) {
  const [canvas, label] = [screen.firstElementChild, `The board and its controls, on the ${engine}`];
  if (canvas?.getAttribute("aria-label") !== label) canvas?.setAttribute("aria-label", label);
}

/** @param {HTMLCanvasElement} canvas */
export function mount(canvas) {
  canvas.addEventListener("webglcontextlost", () => requestFrame(0));
  screen.replaceChildren(canvas);
  element("words").textContent = "";
}

/** @param {string} text */
export function showMessage(text) {
  if (isCrashed) return;
  screen.replaceChildren();
  element("words").textContent = text;
}

/** @param {string} message */
export function crash(message) {
  console.error(message);
  showMessage(`Sporelife has stopped with an internal error. Reload the page to go on with your world. (${message})`);
  isCrashed = true;
}

/** @param {() => void} frame */
export function onFrame(frame) {
  draw = frame;
  new ResizeObserver(() => requestFrame(0)).observe(screen);
}

/** @param {number} delay In milliseconds. A world that cannot be seen gets no frame until it can. */
export function requestFrame(delay) {
  const time = performance.now() + delay;
  if (time >= due || delay > LONGEST_DELAY) return;
  clearTimeout(timer);
  const withNextRefresh = () => {
    due = -Infinity;
    const shown = untilShown();
    if (shown) return void shown.then(withNextRefresh);
    requestAnimationFrame(() => {
      due = Infinity;
      if (!isCrashed) draw();
    });
  };
  if (delay < 1) withNextRefresh();
  else [due, timer] = [time, window.setTimeout(withNextRefresh, delay)];
}

let isTyping = false;
export const wantsText = () => isTyping;
export const revealField = avoidKeyboard(screen);

/** @param {boolean} isWanted */
export function setTyping(isWanted) {
  if (isWanted === isTyping) return;
  isTyping = isWanted;
  if (isWanted) keyboard.focus({ preventScroll: true });
  else keyboard.blur();
}

export async function toggleFullScreen() {
  try {
    await (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen());
  } catch {
    showError("This browser does not let a page fill the screen.");
  }
}

// The user has already been told if storage is refused, and a reload then starts afresh.

export function readTabState() {
  try {
    return sessionStorage.getItem(TAB_STATE) ?? undefined;
  } catch {
    return undefined;
  }
}

/** @param {string} text */
export function writeTabState(text) {
  try {
    sessionStorage.setItem(TAB_STATE, text);
  } catch {
    // A refusal is ignored here too.
  }
}
