// The best guess. It is asked for once the probabilities are drawn, and dropped the moment the position changes.

import { guess } from "./api.js";
import { byId, element } from "./dom.js";
import { guesses } from "./looks.js";
import { QUICK_S, retryButton } from "./retry.js";
import { percent } from "./scale.js";
import { Slot } from "./slot.js";
import { holdHeight, stillWaiting } from "./waiting.js";
import { place, places, sentence, unbroken } from "./words.js";

const MOST_FIFTY_FIFTIES = 3;

const heading = (...parts) => element("h2", {}, ...parts);
const line = (text, className = "") => element("p", { className }, unbroken(text));
const figure = (chance) => (chance === 0 || chance === 1 ? `${100 * chance}%` : percent(chance, 1));

export class BestGuess {
  #slot = new Slot((state) => this.#show(state));
  #redraw;
  #retry;

  constructor(redraw) {
    this.#redraw = redraw;
  }

  /** The server's guess for the present position, if it has come. */
  get found() {
    return this.#slot.state.reply?.guess;
  }

  /** Keep up with the answer's slot, and look for the best guess once its reply calls for one. */
  follow(position, { waiting, reply }) {
    this.#slot.clear();
    if (waiting) return;
    if (!reply || !guesses(reply).length) byId("guess").hidden = true;
    else if (position.total !== null) this.#seek(position, QUICK_S);
    else fill([heading("Best guess"), line("It depends on the total. Fill in “Total mines” to see it.")]);
  }

  #seek(position, timeout) {
    this.#retry = (trouble) => retryButton("retry-guess", trouble, timeout, (next) => this.#seek(position, next));
    this.#slot.ask((signal) => guess(position, { timeout }, signal));
  }

  #show({ waiting, reply, error }) {
    const outcome = reply ?? error;
    if (outcome) {
      const parts = this.found ? described(this.found) : [heading("No best guess")];
      const message = outcome.message && line(sentence(outcome.message));
      fill([...parts, message, outcome.status !== "solved" && this.#retry(outcome)]);
      this.#redraw();
    } else if (waiting) {
      fill([line("Looking for the best guess…", "muted"), stillWaiting()], { busy: true });
      this.#redraw();
    } else if (!byId("guess").hidden) {
      fill([line("The best guess follows the answer.", "muted")], { busy: true });
    }
  }
}

function fill(parts, { busy = false } = {}) {
  const card = byId("guess");
  holdHeight(card, busy);
  card.dataset.busy = busy;
  card.hidden = false;
  byId("guess-body").replaceChildren(...parts.filter(Boolean));
}

function described({ cell, method, text, candidates, fifty_fifties: fiftyFifties, dead }) {
  const exact = method === "perfect";
  const label = element("span", { className: exact ? "method" : "method estimated" }, exact ? "Exact" : "Estimate");
  const unsettled = (cells) => line(`A 50/50 that no later clue can settle: ${places(cells)}.`, "muted");
  return [
    heading(`Best guess: ${place(cell)} `, label),
    line(text),
    candidates.length && table(candidates),
    ...fiftyFifties.slice(0, MOST_FIFTY_FIFTIES).map(unsettled),
    fiftyFifties.length > MOST_FIFTY_FIFTIES && line(`There are ${fiftyFifties.length} such 50/50s.`, "muted"),
    dead.length && line(`Dead, as only one clue is possible: ${places(dead)}.`, "muted"),
  ];
}

/** The chosen cell and its runners-up. */
function table(candidates) {
  const header = (text, scope) => element("th", { scope }, text);
  const row = ({ cell, safety, progress }) => {
    const figures = [1 - safety, progress].map((chance) => element("td", {}, figure(chance)));
    return element("tr", {}, header(place(cell), "row"), ...figures);
  };
  const titles = ["Cell", "Risk", "Safe cell next"].map((title) => header(title, "col"));
  const head = element("thead", {}, element("tr", {}, ...titles));
  const body = element("tbody", {}, ...candidates.map(row));
  return element("table", { ariaLabel: "The best guess and its runners-up" }, head, body);
}
