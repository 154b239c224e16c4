// One message at the foot of the window.

import { byId } from "./dom.js";

const GLANCE_MS = 3000;
let timer;

export function dismiss() {
  clearTimeout(timer);
  byId("notice").hidden = true;
}

/** Show a message until it is dismissed, or the position changes. */
export function warn(message) {
  clearTimeout(timer);
  byId("notice").hidden = false;
  byId("notice-text").textContent = message;
}

export function mention(message) {
  warn(message);
  timer = setTimeout(dismiss, GLANCE_MS);
}

/** Run an action, and show why it failed if it does. */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    warn(error.message);
  }
}

byId("close-notice").onclick = dismiss;
