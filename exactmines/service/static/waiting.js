// Waiting for the server: where replies are kept, how a failed request is tried again, and what shows meanwhile.

import { button, byId, element, paragraph } from "./dom.js";

const EMPTY = { waiting: false, reply: null, error: null, dropped: false };
const DROPPED = { ...EMPTY, dropped: true };

/**
 * One question about the present position, and its reply or error. A newer question or another position empties the
 * slot and aborts its request, so a late reply is never shown.
 */
export class Slot {
  static #all = [];

  /** `reply` may be a partial one while `waiting`. `dropped` says that the position changed during the wait. */
  state = EMPTY;
  #show;
  #run = new AbortController();

  /** `show` is given each new state. */
  constructor(show) {
    this.#show = show;
    Slot.#all.push(this);
  }

  /** The position has changed. The slots are all emptied before any is shown, as showing one may draw the others. */
  static outdateAll({ except }) {
    const used = Slot.#all.filter((slot) => slot !== except && slot.state !== EMPTY && slot.state !== DROPPED);
    for (const slot of used) {
      slot.#run.abort();
      slot.state = slot.state.waiting ? DROPPED : EMPTY;
    }
    for (const slot of used) slot.#show(slot.state);
  }

  /** Wait for `work(signal, meanwhile)`, which may hand `meanwhile` a partial reply. */
  ask(work) {
    this.#run.abort();
    const { signal } = (this.#run = new AbortController());
    const become = (state) => signal.aborted || this.#become({ ...EMPTY, ...state });
    become({ waiting: true });
    work(signal, (reply) => become({ waiting: true, reply })).then(
      (reply) => become({ reply }),
      (error) => become({ error }),
    );
  }

  clear() {
    this.#run.abort();
    this.#become(EMPTY);
  }

  #become(state) {
    this.state = state;
    this.#show(state);
  }
}

// --- Trying again

export const QUICK_S = 5;
export const PATIENT_S = 60;

const LABELS = { unreachable: "Try the server again", token: "Enter the token" };

export const retryLabel = ({ kind }) => LABELS[kind] ?? "Try again";

/** What went wrong, from a failure (which has a `kind`) or from an incomplete reply (which has a `limit`). */
export const troubleOf = ({ message, kind, limit }) => ({ message, kind, limit });

/**
 * The reply to `request`, unless it fails or `worth` rates it below the `earlier` reply.
 * Then the earlier reply is returned, with the trouble of the new try.
 */
export async function noWorseThan(earlier, request, worth) {
  if (!earlier) return request;
  const outcome = await request.catch((failure) => failure);
  const better = !(outcome instanceof Error) && worth(outcome) >= worth(earlier);
  return better ? outcome : { ...earlier, ...troubleOf(outcome) };
}

/** `trouble` is a failure or an incomplete reply, after `timeout` seconds. `again` is given the next try's timeout. */
export function retryButton(id, trouble, timeout, again) {
  const longer = timeout < PATIENT_S && trouble.limit === "time";
  const label = longer ? "Try again, for longer" : retryLabel(trouble);
  const retry = button(label, () => {
    // The button is about to be removed. Its card takes the focus, so that a keyboard user keeps their place.
    Object.assign(retry.closest(".card"), { tabIndex: -1 }).focus({ preventScroll: true });
    again(longer ? PATIENT_S : timeout);
  });
  return Object.assign(retry, { id, className: "retry" });
}

// --- What the page shows while the server has not answered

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

  #show(text, extra, closeLabel) {
    this.#root.hidden = false;
    this.#close.ariaLabel = this.#close.title = closeLabel;
    this.#body.replaceChildren(paragraph(text), extra);
  }
}
