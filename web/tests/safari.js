// Init scripts that make Chromium behave as Safari is documented to.

/**
 * The picker, the clipboard and full screen work only during a key's or a pointer's event.
 * A write that began then may get its text later. `window.refusals` lists what came too late.
 */
export function allowOnlyInEvents() {
  // A new tab is blank at first, and has no clipboard then.
  if (!window.Clipboard) return;
  window.refusals = [];
  const EVENTS = ["keydown", "mousedown", "mouseup", "click", "pointerup", "touchend"];
  const guard = (prototype, name, applies = () => true) => {
    const original = prototype[name];
    prototype[name] = function (...given) {
      const isAllowed = window.event?.isTrusted && EVENTS.includes(window.event.type);
      if (isAllowed || !applies(this)) return original.apply(this, given);
      window.refusals.push(name);
      return name === "click" ? undefined : Promise.reject(new DOMException("no gesture", "NotAllowedError"));
    };
  };
  const { readText, writeText } = Clipboard.prototype;
  window.testersClipboard = { readText: readText.bind(navigator.clipboard), writeText: writeText.bind(navigator.clipboard) };
  for (const name of ["read", "readText", "write", "writeText"]) guard(Clipboard.prototype, name);
  guard(HTMLElement.prototype, "click", (element) => element.type === "file");
  guard(Element.prototype, "requestFullscreen");
}

/** `window.coverWithKeyboard(pixels)` shrinks the visual viewport, and leaves the page's layout as it is. */
export function overlayKeyboard() {
  window.coverWithKeyboard = (pixels) => {
    Object.defineProperty(visualViewport, "height", { value: innerHeight - pixels, configurable: true });
    visualViewport.dispatchEvent(new Event("resize"));
  };
}

/**
 * `window.loseDatabase(how)` ends the page's connections: "closed" with a `close` event, and "lost" with none and with
 * the error that Safari gives once its database process has gone. While `window.isDatabaseDown`, none opens.
 */
export function loseConnections() {
  const { open } = IDBFactory.prototype;
  const connections = [];
  const lost = () => {
    throw new DOMException("Connection to Indexed Database server lost", "UnknownError");
  };
  IDBFactory.prototype.open = function (name, version) {
    // Only the page names a version.
    if (version && window.isDatabaseDown) lost();
    const request = open.call(this, name, version);
    if (version) request.addEventListener("success", () => connections.push(request.result));
    return request;
  };
  window.loseDatabase = (how) => {
    for (const connection of connections.splice(0)) {
      connection.close();
      if (how === "closed") connection.dispatchEvent(new Event("close"));
      else connection.transaction = lost;
    }
  };
}
