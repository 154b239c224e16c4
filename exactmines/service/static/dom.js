// Finding and making elements, for both pages. Strings become text nodes, so nothing here can turn text into markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const button = (label, onclick) => element("button", { type: "button", onclick }, label);
export const heading = (...parts) => element("h2", {}, ...parts);
export const paragraph = (text) => element("p", {}, text);
export const mutedParagraph = (text) => element("p", { className: "muted" }, text);

/** Write `text` only if it is new, because a screen reader reads out a live region whenever it is written. */
export function updateText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/** Whether the focus is in the field for the total, the width or the height. */
export const typingInField = () => document.activeElement.matches("main input[inputmode]");

/** Let each `details.menu` close on a choice, on a click elsewhere and on Escape. */
export function closeMenusWhenDone() {
  const close = (menu) => {
    if (menu.contains(document.activeElement)) menu.querySelector("summary").focus();
    menu.open = false;
  };
  const open = () => document.querySelectorAll(".menu[open]");
  document.addEventListener("click", ({ target }) => {
    for (const menu of open()) if (target.closest("summary")?.parentElement !== menu) close(menu);
  });
  document.addEventListener("keydown", ({ key }) => {
    if (key === "Escape") open().forEach(close);
  });
}

// --- The notice: one message at the foot of the window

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

/** Show a message for a few seconds. */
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
