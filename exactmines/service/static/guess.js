// The best guess. It is asked for once the probabilities are drawn, and dropped the moment the position changes.

import { guess } from "./api.js";
import { byId, element } from "./dom.js";
import { guesses } from "./looks.js";
import { noWorseThan, QUICK_S, retryButton } from "./retry.js";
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
    const soFar = this.found && this.#slot.state.reply;
    this.#slot.ask(async (signal, meanwhile) => {
      if (soFar) meanwhile(soFar);
      const first = await noWorseThan(soFar, guess(position, { timeout }, signal), (reply) => Boolean(reply.guess));
      if (first.status !== "solved" || first.guess.method !== "perfect") return first;
      // The runners-up get their chances of winning from a longer search, which the best guess need not wait for.
      meanwhile(first);
      const full = await guess(position, { timeout, all: true }, signal).catch(() => null);
      return full?.status === "solved" ? full : first;
    });
  }

  #show({ waiting, reply, error }) {
    const outcome = reply ?? error;
    if (outcome) {
      const parts = this.found ? described(this.found) : [heading("No best guess")];
      const trouble = outcome.status === "solved" ? [] : [line(sentence(outcome.message)), this.#retry(outcome)];
      fill([...parts, ...(waiting ? [stillWaiting()] : trouble)], { busy: waiting });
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
    candidates.length && table(candidates, exact),
    candidates.length > 1 && line(ranking(candidates, exact), "muted"),
    ...fiftyFifties.slice(0, MOST_FIFTY_FIFTIES).map(unsettled),
    fiftyFifties.length > MOST_FIFTY_FIFTIES && line(`There are ${fiftyFifties.length} such 50/50s.`, "muted"),
    dead.length && line(`Dead, as only one clue is possible: ${places(dead)}.`, "muted"),
  ];
}

/** What the table is ordered by, as that is not the risk. */
function ranking(candidates, exact) {
  if (!exact) return "The order weighs the next move as well as this one, so the safest cell may not come first.";
  const unknown = candidates.some(({ win }) => win === null) ? " A dash is a chance that was not worked out." : "";
  return `The best guess wins the game most often, and need not be the safest.${unknown}`;
}

/** The chosen cell and its runners-up. Only an `exact` search gives chances of winning. */
function table(candidates, exact) {
  const header = (text, scope) => element("th", { scope }, text);
  const row = ({ cell, win, safety, progress }) => {
    const chances = [...(exact ? [win] : []), 1 - safety, progress];
    const figures = chances.map((chance) => element("td", {}, chance === null ? "–" : figure(chance)));
    return element("tr", {}, header(place(cell), "row"), ...figures);
  };
  const titles = ["Cell", ...(exact ? ["Wins"] : []), "Risk", "Safe cell next"].map((title) => header(title, "col"));
  const head = element("thead", {}, element("tr", {}, ...titles));
  const body = element("tbody", {}, ...candidates.map(row));
  return element("table", { ariaLabel: "The best guess and its runners-up" }, head, body);
}
