// Keeps an answer coming for the newest position: first the forced cells, then the chances.

import { solve } from "./api.js";

const DEBOUNCE_MS = 120;
// Chances that come this soon are drawn with the forced cells, in one step.
const GRACE_MS = 250;
// After this long, the last answer must no longer pass for the present one.
const STALE_MS = 600;

export class Analysis {
  #listener;
  #run = new AbortController();

  /** `listener` has `answered(answer, counting)`, `failed(message)` and `overdue()`. */
  constructor(listener) {
    this.#listener = listener;
  }

  /** Drop whatever was asked before, and ask about `position` once the edits pause. */
  request(position, options) {
    this.#run.abort();
    this.#run = new AbortController();
    const { signal } = this.#run;
    const later = (delay, action) => setTimeout(() => signal.aborted || action(), delay);
    const overdue = later(STALE_MS, this.#listener.overdue);
    const report = (event, ...details) => {
      clearTimeout(overdue);
      if (!signal.aborted) this.#listener[event](...details);
    };
    later(DEBOUNCE_MS, () =>
      ask(position, options, signal, (...details) => report("answered", ...details)).catch((error) =>
        report("failed", error.message),
      ),
    );
  }
}

async function ask(position, { probabilities, timeout }, signal, deliver) {
  const forced = await solve(position, { timeout }, signal);
  if (!probabilities || forced.status !== "solved") return deliver(forced, false);
  const grace = setTimeout(() => deliver(forced, true), GRACE_MS);
  const counted = await solve(position, { probabilities, timeout }, signal).catch(({ message }) => ({ message }));
  clearTimeout(grace);
  // Whatever becomes of the counting, the forced cells stand.
  deliver(counted.probabilities ? counted : { ...forced, status: "incomplete", message: counted.message }, false);
}
