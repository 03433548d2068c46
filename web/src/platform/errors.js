// Messages for the user, which wait until someone can show them.

/** @type {string[]} */
const waiting = [];
/** @type {(text: string) => void} */
let show = (text) => void waiting.push(text);

/** @param {string} text */
export const showError = (text) => show(text);

/** @param {(text: string) => void} listener */
export function onError(listener) {
  show = listener;
  waiting.splice(0).forEach(listener);
}

/** @param {unknown} error */
export const reason = (error) => (error instanceof Error ? error.message || error.name : String(error));
