// The buttons that ask the server for something, and are often replaced by another once it answers.
//
// They all ignore presses from one press until its answer, and for at least as long as a double click takes.
// They are not `disabled` meanwhile, because that would drop the focus.

import { attempt, dismiss } from "../../static/dom.js";
import { on, state } from "./connection.js";

export const DOUBLE_CLICK_MS = 500;
// For each button, a function that says whether it ignores presses now.
const buttons = new Map();
let cooling = null;
let asking = false;

function showBlocked() {
  for (const [button, isBlocked] of buttons) button.setAttribute("aria-disabled", isBlocked());
}

/** Also for when a button changes its meaning just as it may be pressed. */
export function coolDown() {
  clearTimeout(cooling);
  cooling = setTimeout(() => {
    cooling = null;
    showBlocked();
  }, DOUBLE_CLICK_MS);
  showBlocked();
}

/** Run `action` when `button` is pressed. A button that works `offline` does not wait for the server. */
export function onPress(button, action, { offline = false } = {}) {
  const isBlocked = () => cooling !== null || (!offline && (asking || !state.known));
  buttons.set(button, isBlocked);
  button.addEventListener("click", async (event) => {
    // A form's button leaves it to the browser to say what is missing.
    if (button.form && !button.form.checkValidity()) return;
    event.preventDefault();
    if (isBlocked()) return;
    asking = true;
    coolDown();
    dismiss();
    await attempt(action);
    asking = false;
    showBlocked();
  });
}

/** Make a change. If that hides or removes what had the focus, give the focus to what `successor` returns. */
export function keepingFocus(change, successor) {
  const focused = document.activeElement;
  const usable = () => focused.getClientRects().length > 0 && !focused.disabled;
  const wasUsable = usable();
  change();
  if (wasUsable && !usable()) successor()?.focus({ preventScroll: true });
}

on("state", showBlocked);

// The second click of a slow double click may come after the block has ended, and land on another button.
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
