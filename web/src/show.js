// What a show needs of the browser: the whole screen, and that it stays on.

let isShowing = false;
/** @type {Promise<WakeLockSentinel | undefined> | undefined} */
let wakeLock;

/** A browser may refuse either, and the show then goes on without. */
function takeScreen() {
  if (!isShowing || document.hidden) return;
  if (!document.fullscreenElement && navigator.userActivation?.isActive !== false) {
    document.documentElement.requestFullscreen?.().catch(() => {});
  }
  const old = wakeLock;
  wakeLock = navigator.wakeLock?.request("screen").catch(() => undefined);
  void old?.then((lock) => lock?.release());
}

/** @param {boolean} isWanted */
export function setShowing(isWanted) {
  if (isWanted === isShowing) return;
  isShowing = isWanted;
  if (isWanted) return takeScreen();
  void wakeLock?.then((lock) => lock?.release());
  if (document.fullscreenElement) document.exitFullscreen().catch(() => {});
}

/** @param {() => void} leave */
export function listenForShow(leave) {
  // Only a click or a tap allows full screen, and a hidden tab loses its wake lock.
  addEventListener("pointerup", takeScreen);
  document.addEventListener("visibilitychange", takeScreen);
  // In full screen the browser keeps Esc for itself.
  document.addEventListener("fullscreenchange", () => isShowing && !document.fullscreenElement && leave());
}
