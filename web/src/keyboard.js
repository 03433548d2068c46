// Keeps the field that is being typed in clear of a phone's keyboard.
//
// Safari lays its keyboard over the page, and tells of that only through the visual viewport. It cannot scroll to
// a field that is drawn on a canvas, so the page slides up by itself.

/** CSS pixels to show under the field, where a dialog has its buttons and a rule its error. */
const ROOM_BELOW = 96;

/**
 * @param {HTMLElement} screen
 * @returns {(top: number, bottom: number) => void} Takes the place of the field on the screen.
 */
export function avoidKeyboard(screen) {
  let field = { top: 0, bottom: 0 };
  const slide = () => {
    if (!visualViewport) return;
    const { height, offsetTop, scale } = visualViewport;
    // Zooming also makes the visual viewport smaller, and covers nothing.
    const covered = Math.floor(screen.clientHeight - height * scale);
    const lift = Math.max(Math.min(field.bottom + ROOM_BELOW - height, field.top, covered), 0);
    screen.style.top = covered > 0 ? `${Math.round(offsetTop - lift)}px` : "";
  };
  visualViewport?.addEventListener("resize", slide);
  visualViewport?.addEventListener("scroll", slide);
  return (top, bottom) => {
    if (top === field.top && bottom === field.bottom) return;
    field = { top, bottom };
    slide();
  };
}
