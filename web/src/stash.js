// Text in `localStorage`, which unlike IndexedDB can be written while a tab is closing. stash.rs declares the same functions.

const PREFIX = "sporelife-unsaved-";

/**
 * Returns whether the browser took it.
 * @param {string} name
 * @param {string | undefined} text Without any, what has the name is removed.
 */
export function setStashed(name, text) {
  try {
    if (text === undefined) localStorage.removeItem(PREFIX + name);
    else localStorage.setItem(PREFIX + name, text);
    return true;
  } catch {
    return false;
  }
}

/** Returns the stashes of all tabs. */
export function allStashed() {
  try {
    return Object.entries(localStorage).flatMap(([key, text]) => (key.startsWith(PREFIX) ? [String(text)] : []));
  } catch {
    return [];
  }
}
