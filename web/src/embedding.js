// A world that is a part of another page: it has two buttons, takes no other input, and stores nothing.

const CONTROLS_OFF = "controls=off";
const options = () => location.hash.slice(1).split("&");

/** Whether the address asks for an embedded world now. */
export const asksForEmbedding = () => options().includes(CONTROLS_OFF);
const embedded = asksForEmbedding();
export const isEmbedded = () => embedded;

let isInView = !embedded;
const changes = new EventTarget();
document.addEventListener("visibilitychange", () => changes.dispatchEvent(new Event("change")));
if (embedded) {
  // With no root of its own, the observer judges by the outermost page's viewport, whatever that page's origin.
  new IntersectionObserver((entries) => {
    isInView = entries[entries.length - 1].isIntersecting;
    changes.dispatchEvent(new Event("change"));
  }).observe(document.body);
}

/** Gives nothing if the world can be seen now. */
export function untilShown() {
  const isShown = () => isInView && !document.hidden;
  if (isShown()) return undefined;
  return new Promise((resolve) => {
    const stop = new AbortController();
    const check = () => isShown() && resolve(stop.abort());
    changes.addEventListener("change", check, { signal: stop.signal });
  });
}

/** @param {() => void} playOrPause */
export function showButtons(playOrPause) {
  const others = options().filter((option) => option !== CONTROLS_OFF);
  const fragment = others.some((option) => !option.startsWith("v=")) ? `#${others.join("&")}` : "";
  document.getElementById("open")?.setAttribute("href", location.href.split("#")[0] + fragment);
  document.getElementById("play")?.addEventListener("click", playOrPause);
  // A click on the world must not take the keyboard from the page around it.
  document.getElementById("screen")?.addEventListener("mousedown", (event) => event.preventDefault());
  document.getElementById("buttons")?.removeAttribute("hidden");
}

/** @param {boolean} isPlaying */
export function setPlaying(isPlaying) {
  const [button, text] = [document.getElementById("play"), isPlaying ? "Pause" : "Play"];
  if (button && button.textContent !== text) button.textContent = text;
}
