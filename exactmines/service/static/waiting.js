// What the page shows while the server has not answered.

import { button, byId, element } from "./dom.js";

const SLOW_MS = 2000;

/** A line that stays empty unless the wait gets long. */
export function stillWaiting() {
  const line = element("p", { className: "waiting" });
  setTimeout(() => line.append("Still waiting for the server.", element("progress", { ariaHidden: "true" })), SLOW_MS);
  return line;
}

/** A card keeps its height while it waits, so that nothing below it jumps. Call this before emptying it. */
export function holdHeight(card, waiting) {
  if (!waiting) card.style.minHeight = "";
  else card.style.minHeight ||= `${card.getBoundingClientRect().height}px`;
}

/** A message at the foot of the window, for a request that has no card of its own. */
export class Banner {
  #body = element("div", { role: "status" });
  #close;
  #root;

  /** `closed` is called when the user closes it. */
  constructor(closed) {
    this.#close = element("button", { className: "close", onclick: closed }, "×");
    this.#root = element("div", { className: "notice banner", hidden: true }, this.#body, this.#close);
    byId("notices").prepend(this.#root);
  }

  wait(text) {
    this.#show(text, stillWaiting(), "Cancel");
  }

  offer(text, label, action) {
    this.#show(text, button(label, action), "Dismiss");
  }

  hide() {
    this.#root.hidden = true;
  }

  #show(text, sequel, closeLabel) {
    this.#root.hidden = false;
    this.#close.ariaLabel = this.#close.title = closeLabel;
    this.#body.replaceChildren(element("p", {}, text), sequel);
  }
}
