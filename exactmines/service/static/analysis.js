// The answer for the present position: first the forced cells, then the chances.

import { pause, solve } from "./api.js";
import { noWorseThan, QUICK_S, retryButton } from "./retry.js";
import { Slot } from "./slot.js";
import { showVerdict } from "./verdict.js";

const DEBOUNCE_S = 0.12;
// Chances that come this soon are drawn with the forced cells, in one step.
const GRACE_MS = 250;

export class Analysis {
  #slot = new Slot((state) => this.#show(state));
  #changed;
  #retry;

  /** `changed` is given each new state of the slot. */
  constructor(changed) {
    this.#changed = changed;
  }

  /** As much of the answer as has come, or null. */
  get answer() {
    return this.#slot.state.reply;
  }

  /** Ask about `position` once the edits pause. */
  request(position, options, timeout = QUICK_S) {
    const proved = this.answer?.status === "incomplete" && this.answer;
    this.#retry = (trouble) => retryButton("retry", trouble, timeout, (next) => this.request(position, options, next));
    this.#slot.ask(async (signal, meanwhile) => {
      if (proved) meanwhile(proved); // What one try has proved stays on the board during the next.
      await pause(DEBOUNCE_S);
      return noWorseThan(proved, inTwoSteps(position, { ...options, timeout }, signal, meanwhile), amountProved);
    });
  }

  #show(state) {
    const { waiting, reply, error } = state;
    if (!(waiting || reply || error)) return; // A new position, whose request follows at once.
    const trouble = error ?? (!waiting && reply.status === "incomplete" && reply);
    showVerdict(state, trouble && this.#retry(trouble));
    this.#changed(state);
  }
}

function amountProved({ status, safe = [], mines = [] }) {
  return status === "incomplete" ? safe.length + mines.length : Infinity;
}

async function inTwoSteps(position, { probabilities, timeout }, signal, meanwhile) {
  const forced = await solve(position, { timeout }, signal);
  if (!probabilities || forced.status !== "solved") return forced;
  const grace = setTimeout(() => meanwhile(forced), GRACE_MS);
  const counted = await solve(position, { probabilities, timeout }, signal).catch((failure) => failure);
  clearTimeout(grace);
  if (counted.probabilities) return counted;
  // Whatever becomes of the counting, the forced cells stand.
  return { ...forced, status: "incomplete", message: counted.message, kind: counted.kind };
}
