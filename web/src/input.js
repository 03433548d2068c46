// The browser's events, in the form that input.rs reads.

import { keyboard, screen, wantsText } from "./dom.js";

/** @typedef {(input: object | string) => boolean} Send Returns whether the page has a use for it. */
/** @typedef {() => unknown} Act Acts on what was heard at once, since Safari allows some things only during the event. */

/** A first finger presses after this many milliseconds, unless a second has come to pinch with it. */
const PINCH_DELAY = 120;
/** Phones send no Backspace key, so the hidden field always has something to delete. */
const PADDING = " ".repeat(64);
const IS_APPLE = /Mac|iPhone|iPad/.test(navigator.userAgent);

/**
 * @param {Send} send
 * @param {Act} act
 * @param {(file: File) => void} open
 */
export function listen(send, act, open) {
  listenToMouse(send, act);
  listenToFingers(send, act);
  listenToKeys(send, act);
  listenToText(send);
  addEventListener("focus", () => send({ focus: true }));
  addEventListener("blur", () => {
    send({ modifiers: { alt: false, ctrl: false, shift: false, command: false } });
    send({ focus: false });
  });
  document.addEventListener("paste", (event) => {
    event.preventDefault();
    const text = event.clipboardData?.getData("text/plain");
    if (event.clipboardData?.files.length) open(event.clipboardData.files[0]);
    else if (text) send({ paste: text });
  });
  addEventListener("drop", ({ dataTransfer }) => {
    const text = dataTransfer?.getData("text/plain");
    if (dataTransfer?.files.length) open(dataTransfer.files[0]);
    else if (text) send({ paste: text });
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
 * @param {Send} send
 * @param {Act} act
 */
function listenToMouse(send, act) {
  /** @param {PointerEvent} event */
  const onPointer = (event) => {
    if (event.pointerType === "touch") return;
    send(modifiers(event));
    steps(event).forEach((step) => send({ move: place(step) }));
    // A second button comes as a move. `buttons` has the middle and the right one in the other order.
    if (event.button < 0) return;
    const isDown = Boolean(event.buttons & [1, 4, 2][event.button]);
    send({ button: { at: place(event), number: event.button, isDown } });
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
  screen.addEventListener("pointerleave", (event) => event.pointerType !== "touch" && send("leave"));
  const onWheel = (/** @type {WheelEvent} */ event) => {
    event.preventDefault();
    send(modifiers(event));
    send({ wheel: { delta: [event.deltaX, event.deltaY], mode: event.deltaMode } });
  };
  screen.addEventListener("wheel", onWheel, { passive: false });
}

/**
 * One finger is the pointer too. With more there is no pointer, until all have been lifted.
 * @param {Send} send
 * @param {Act} act
 */
function listenToFingers(send, act) {
  const fingers = new Set();
  /** @type {{ at: number[], held?: object[] } | undefined} `held` waits to be sent. */
  let pointer;
  const press = () => {
    pointer?.held?.forEach(send);
    if (pointer) pointer.held = undefined;
  };
  const release = () => {
    if (pointer && !pointer.held) send({ button: { at: pointer.at, number: 0, isDown: false } });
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
      send({ touch: { at: place(event), id: event.pointerId >>> 0, phase } });
      then(event);
    });

  on("pointerdown", "start", (event) => {
    if (fingers.add(event.pointerId).size > 1) return release();
    const at = place(event);
    const first = (pointer = { at, held: [{ button: { at, number: 0, isDown: true } }] });
    send({ move: at });
    // The frame in between keeps a second finger's event from waiting behind the timer.
    setTimeout(() => requestAnimationFrame(() => pointer === first && press()), PINCH_DELAY);
  });
  on("pointermove", "move", (event) => {
    if (!pointer) return;
    for (const step of steps(event)) {
      pointer.at = place(step);
      if (pointer.held) pointer.held.push({ move: pointer.at });
      else send({ move: pointer.at });
    }
  });
  /** @param {PointerEvent} event */
  const lift = (event) => {
    release();
    fingers.delete(event.pointerId);
    if (!fingers.size) send("leave");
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
 * @param {Send} send
 * @param {Act} act
 */
function listenToKeys(send, act) {
  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    if (event.isComposing || event.key === "Unidentified" || event.key === "Process") return;
    const [{ key, code, repeat }, isDown] = [event, event.type === "keydown"];
    send(modifiers(event));
    const isOurs = send({ key: { key, code, isDown, repeat } });
    // Windows reports AltGr as Ctrl and Alt.
    const isText = [...key].length === 1 && !event.metaKey && (!event.ctrlKey || event.altKey);
    if (isText && document.activeElement === keyboard) return;
    if (isText && isDown && !event.altKey) send({ text: key });
    if (!isOurs) return;
    event.preventDefault();
    if (isDown && !repeat) act();
  };
  addEventListener("keydown", onKey);
  addEventListener("keyup", onKey);
}

/**
 * Phones and input methods rewrite the word that is being typed, so this sends what has changed.
 * @param {Send} send
 */
function listenToText(send) {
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
      send({ key: { key: "Backspace", code: "", isDown, repeat: false } });
    }
    if (same < now.length) send({ text: now.slice(same).join("") });
    sent = now;
    if (!(event instanceof InputEvent && event.isComposing)) reset();
  });
}
