// The buttons that ask the server for something, and are often replaced by another once it answers.
//
// They all rest from a press until its answer, and at least as long as a double click takes. They are not `disabled`
// meanwhile, which would drop the focus.

import { attempt, dismiss } from "../../static/dom.js";
import { on, state } from "./connection.js";

export const DOUBLE_CLICK_MS = 500;
// For each button, a function that says whether it rests.
const buttons = new Map();
let cooling = false;
let asking = false;

function showRest() {
  for (const [button, rests] of buttons) button.setAttribute("aria-disabled", rests());
}

function coolDown() {
  cooling = true;
  setTimeout(() => {
    cooling = false;
    showRest();
  }, DOUBLE_CLICK_MS);
}

/** One that works `offline` does not wait for the server. */
export function onPress(button, action, { offline = false } = {}) {
  const rests = () => cooling || (!offline && (asking || !state.known));
  buttons.set(button, rests);
  button.addEventListener("click", async (event) => {
    // A form's button leaves it to the browser to say what is missing.
    if (button.form && !button.form.checkValidity()) return;
    event.preventDefault();
    if (rests()) return;
    asking = true;
    coolDown();
    showRest();
    dismiss();
    await attempt(action);
    asking = false;
    showRest();
  });
}

/** Make a change. If that hides or removes what had the focus, give the focus to what `heir` returns. */
export function keepingFocus(change, heir) {
  const focused = document.activeElement;
  const usable = () => focused.getClientRects().length > 0 && !focused.disabled;
  const wasUsable = usable();
  change();
  if (wasUsable && !usable()) heir()?.focus({ preventScroll: true });
}

on("state", showRest);

// The page may move under the pointer between the two clicks, and a slow hand may outlast the rest.
let firstTarget = null;
function dropSecondClick(event) {
  if (event.detail === 1) firstTarget = event.target.closest("button");
  if (event.detail < 2 || !buttons.has(firstTarget)) return;
  event.preventDefault();
  event.stopPropagation();
}
for (const type of ["mousedown", "click"]) addEventListener(type, dropSecondClick, { capture: true });

// A held key would press each button that inherits the focus, or spend every click on one cell.
addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault());
