// The browser's events, in the form that input.rs reads.

import { keyboard, screen, wantsText } from "./dom.js";

/** @typedef {(input: object | string) => boolean} Hear Returns whether the page has a use for it. */
/** @typedef {() => unknown} Act Acts on what was heard at once, since Safari allows some things only during the event. */

/** A first finger presses after this many milliseconds, unless a second has come to pinch with it. */
const PINCH_PATIENCE = 120;
/** Phones send no Backspace key, so the hidden field always has something to delete. */
const PADDING = " ".repeat(64);
const IS_APPLE = /Mac|iPhone|iPad/.test(navigator.userAgent);

/**
 * @param {Hear} hear
 * @param {Act} act
 * @param {(file: File) => void} open
 */
export function listen(hear, act, open) {
  listenToMouse(hear, act);
  listenToFingers(hear, act);
  listenToKeys(hear, act);
  listenToText(hear);
  addEventListener("focus", () => hear({ focus: true }));
  addEventListener("blur", () => {
    hear({ modifiers: { alt: false, ctrl: false, shift: false, command: false } });
    hear({ focus: false });
  });
  document.addEventListener("paste", (event) => {
    event.preventDefault();
    const text = event.clipboardData?.getData("text/plain");
    if (event.clipboardData?.files.length) open(event.clipboardData.files[0]);
    else if (text) hear({ paste: text });
  });
  addEventListener("drop", ({ dataTransfer }) => {
    const text = dataTransfer?.getData("text/plain");
    if (dataTransfer?.files.length) open(dataTransfer.files[0]);
    else if (text) hear({ paste: text });
  });
  // A press must not take the focus from the hidden field. Safari pinches the page by `gesturestart`.
  for (const name of ["dragover", "drop", "contextmenu", "mousedown", "gesturestart"]) {
    addEventListener(name, (event) => event.preventDefault());
  }
}

/**
 * The screen slides up while a phone's keyboard is open.
 * @param {MouseEvent} event
 */
const place = (event) => [event.clientX, event.clientY - screen.getBoundingClientRect().top];

/** @param {MouseEvent | KeyboardEvent} event */
function modifiers({ altKey: alt, ctrlKey: ctrl, shiftKey: shift, metaKey }) {
  return { modifiers: { alt, ctrl, shift, command: IS_APPLE ? metaKey : ctrl } };
}

/** @param {PointerEvent} event */
function steps(event) {
  const all = event.getCoalescedEvents?.() ?? [];
  return all.length ? all : [event];
}

/**
 * @param {Hear} hear
 * @param {Act} act
 */
function listenToMouse(hear, act) {
  /** @param {PointerEvent} event */
  const onPointer = (event) => {
    if (event.pointerType === "touch") return;
    hear(modifiers(event));
    steps(event).forEach((step) => hear({ move: place(step) }));
    // A second button comes as a move. `buttons` has the middle and the right one in the other order.
    if (event.button < 0) return;
    const isDown = Boolean(event.buttons & [1, 4, 2][event.button]);
    hear({ button: { at: place(event), number: event.button, isDown } });
    if (!isDown) act();
  };
  screen.addEventListener("pointerdown", (event) => {
    // An embedded page gets no keys otherwise.
    if (!document.hasFocus()) window.focus();
    screen.setPointerCapture(event.pointerId);
    onPointer(event);
  });
  screen.addEventListener("pointermove", onPointer);
  screen.addEventListener("pointerup", onPointer);
  screen.addEventListener("pointerleave", (event) => event.pointerType !== "touch" && hear("leave"));
  const onWheel = (/** @type {WheelEvent} */ event) => {
    event.preventDefault();
    hear(modifiers(event));
    hear({ wheel: { delta: [event.deltaX, event.deltaY], mode: event.deltaMode } });
  };
  screen.addEventListener("wheel", onWheel, { passive: false });
}

/**
 * One finger is the pointer too. With more there is no pointer, until all have been lifted.
 * @param {Hear} hear
 * @param {Act} act
 */
function listenToFingers(hear, act) {
  const fingers = new Set();
  /** @type {{ at: number[], held?: object[] } | undefined} `held` waits to be sent. */
  let pointer;
  const press = () => {
    pointer?.held?.forEach(hear);
    if (pointer) pointer.held = undefined;
  };
  const release = () => {
    if (pointer && !pointer.held) hear({ button: { at: pointer.at, number: 0, isDown: false } });
    pointer = undefined;
  };
  /**
   * @param {"pointerdown" | "pointermove" | "pointerup" | "pointercancel"} name
   * @param {string} phase
   * @param {(event: PointerEvent) => void} then
   */
  const on = (name, phase, then) =>
    screen.addEventListener(name, (event) => {
      if (event.pointerType !== "touch") return;
      // The press must come while the finger is still down, or it would be taken for a mouse's.
      if (name === "pointerup") press();
      hear({ touch: { at: place(event), id: event.pointerId >>> 0, phase } });
      then(event);
    });

  on("pointerdown", "start", (event) => {
    if (fingers.add(event.pointerId).size > 1) return release();
    const at = place(event);
    const first = (pointer = { at, held: [{ button: { at, number: 0, isDown: true } }] });
    hear({ move: at });
    // With a frame between, so that a second finger's event is not left waiting behind the timer.
    setTimeout(() => requestAnimationFrame(() => pointer === first && press()), PINCH_PATIENCE);
  });
  on("pointermove", "move", (event) => {
    if (!pointer) return;
    for (const step of steps(event)) {
      pointer.at = place(step);
      if (pointer.held) pointer.held.push({ move: pointer.at });
      else hear({ move: pointer.at });
    }
  });
  /** @param {PointerEvent} event */
  const lift = (event) => {
    release();
    fingers.delete(event.pointerId);
    if (!fingers.size) hear("leave");
  };
  on("pointercancel", "end", lift);
  on("pointerup", "end", (event) => {
    lift(event);
    act();
    // Safari brings up its keyboard only during a touch, so a field that got the focus by itself needs this.
    if (wantsText()) keyboard.focus({ preventScroll: true });
  });
}

/**
 * @param {Hear} hear
 * @param {Act} act
 */
function listenToKeys(hear, act) {
  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    if (event.isComposing || event.key === "Unidentified" || event.key === "Process") return;
    const [{ key, code, repeat }, isDown] = [event, event.type === "keydown"];
    hear(modifiers(event));
    const isOurs = hear({ key: { key, code, isDown, repeat } });
    // Windows reports AltGr as Ctrl and Alt.
    const isText = [...key].length === 1 && !event.metaKey && (!event.ctrlKey || event.altKey);
    if (isText && document.activeElement === keyboard) return;
    if (isText && isDown && !event.altKey) hear({ text: key });
    if (!isOurs) return;
    event.preventDefault();
    if (isDown && !repeat) act();
  };
  addEventListener("keydown", onKey);
  addEventListener("keyup", onKey);
}

/**
 * Phones and input methods rewrite the word that is being typed, so this sends what has changed.
 * @param {Hear} hear
 */
function listenToText(hear) {
  /** @type {string[]} */
  let sent = [];
  const reset = () => {
    keyboard.value = PADDING;
    sent = [...PADDING];
  };
  keyboard.addEventListener("focus", reset);
  keyboard.addEventListener("input", (event) => {
    const now = [...keyboard.value];
    let same = 0;
    while (same < now.length && now[same] === sent[same]) same++;
    for (const isDown of sent.slice(same).flatMap(() => [true, false])) {
      hear({ key: { key: "Backspace", code: "", isDown, repeat: false } });
    }
    if (same < now.length) hear({ text: now.slice(same).join("") });
    sent = now;
    if (!(event instanceof InputEvent && event.isComposing)) reset();
  });
}
