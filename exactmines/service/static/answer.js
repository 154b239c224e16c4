// The cards that answer the present position: its forced cells and chances, and then the best guess.

import { guess, pause, solve } from "./api.js";
import { byId, element, heading, mutedParagraph, paragraph } from "./dom.js";
import { guesses } from "./looks.js";
import { holdHeight, noWorseThan, QUICK_S, retryButton, Slot, stillWaiting, troubleOf } from "./waiting.js";
import { counted, percent, percentOrCertain, place, places, sentence, unbroken } from "./words.js";

// --- Asking for the answer: first the forced cells, then the chances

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
  // The forced cells are still right, although the counting failed.
  return { ...forced, status: "incomplete", ...troubleOf(counted) };
}

// --- The answer in words

const MOST_DIGITS = 15;

/** Show the state of the answer's slot. `retry` is a button, or null. */
function showVerdict({ waiting, reply, error }, retry) {
  const card = byId("verdict");
  const solving = waiting && reply?.status !== "solved";
  holdHeight(card, solving);
  card.dataset.busy = waiting;
  card.classList.toggle("warning", Boolean(retry || reply?.conflict));
  let parts;
  if (solving) parts = [heading("Solving…"), stillWaiting()];
  else if (error) parts = [heading("No answer"), paragraph(sentence(error.message))];
  else parts = reply.conflict ? contradiction(reply) : findings(reply, waiting);
  byId("verdict-body").replaceChildren(...[...parts, retry].filter(Boolean));
}

function findings(answer, counting) {
  const incomplete = answer.status === "incomplete";
  return [
    heading(incomplete ? "Incomplete answer" : nextMove(answer)),
    incomplete && paragraph(`${sentence(answer.message)} ${whatWasProved(answer)}`),
    answer.safe && tally(answer),
    answer.safe?.length && paragraph(`Safe: ${places(answer.safe)}.`),
    safestGuesses(answer),
    ...flagLines(answer),
    counting ? mutedParagraph("Counting the layouts…") : answer.layouts && mutedParagraph(layoutCount(answer)),
    counting && stillWaiting(),
  ];
}

function contradiction({ board, message, conflict, trust_flags: trusted }) {
  const explainable = conflict.minimal && board.some((row) => row.includes("?"));
  return [
    heading(conflict.uses_total ? "The total does not fit" : "This board is impossible"),
    paragraph(message),
    trusted && conflict.flags.length && mutedParagraph("If a flag may be wrong, “Check my flags” tests them all."),
    explainable && mutedParagraph("Click a hidden cell with Explain to see why."),
  ];
}

function nextMove({ safe, undecided, board, total_mines: total }) {
  if (safe.length || board.some((row) => row.includes("S"))) return "No guess is needed";
  if (!undecided) return "Nothing is left to open";
  return total === null ? "A guess is needed, unless the total settles a cell" : "A guess is needed";
}

function whatWasProved({ safe, unresolved }) {
  if (!safe) return "Nothing was proved.";
  return unresolved
    ? "The marked cells are proved, but unresolved ones may be forced too."
    : "Every forced cell is marked; only the chances are missing.";
}

function tally({ safe, mines, undecided, unresolved }) {
  const figure = (count, name) => element("span", {}, element("b", {}, count), ` ${name} `);
  const figures = [
    figure(safe.length, "safe"),
    figure(mines.length, mines.length === 1 ? "mine" : "mines"),
    figure(undecided, "undecided"),
    ...(unresolved ? [figure(unresolved, "unresolved")] : []),
  ];
  return element("div", { className: "tally" }, ...figures);
}

function safestGuesses(answer) {
  const cells = guesses(answer);
  if (!cells.length) return null;
  const [row, col] = cells[0];
  return paragraph(unbroken(`Safest, at a risk of ${percent(answer.probabilities[row][col], 1)}: ${places(cells)}.`));
}

function flagLines({ wrong_flags: wrong = [], unproven_flags: unproven = [] }) {
  const listed = (cells, noun, fate) =>
    cells.length && paragraph(`${counted(cells.length, noun)}, ${fate}: ${places(cells)}.`);
  return [listed(wrong, "wrong flag", "safe to open"), listed(unproven, "unproven flag", "taken as hidden")];
}

function layoutCount({ layouts, total_mines: total }) {
  const what = total === null ? "the clues, with any number of mines" : "the clues and the total";
  if (layouts === "1") return `One layout fits ${what}.`;
  const count = layouts.length <= MOST_DIGITS ? Number(layouts).toLocaleString("en") : `About ${rounded(layouts)}`;
  return `${count} layouts fit ${what}, all equally likely.`;
}

/** A count comes as a string, and can be far too large for a number. */
function rounded(digits) {
  const [lead, exponent] = Number(digits.slice(0, MOST_DIGITS)).toExponential(2).split("e");
  const power = Number(exponent) + digits.length - MOST_DIGITS;
  return `${lead} × 10${String(power).replace(/\d/g, (digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[digit])}`;
}

// --- The best guess. It is asked for once the chances are drawn, and dropped when the position changes.

const MOST_FIFTY_FIFTIES = 3;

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

  /** Call this with each state of the answer's slot. If the answer needs a guess, it asks for the best one. */
  follow(position, { waiting, reply }) {
    this.#slot.clear();
    if (waiting) return;
    if (!reply || !guesses(reply).length) byId("guess").hidden = true;
    else if (position.total !== null) this.#seek(position, QUICK_S);
    else fillGuessCard([heading("Best guess"), paragraph("It depends on the total. Fill in “Total mines” to see it.")]);
  }

  #seek(position, timeout) {
    this.#retry = (trouble) => retryButton("retry-guess", trouble, timeout, (next) => this.#seek(position, next));
    const soFar = this.found && this.#slot.state.reply;
    this.#slot.ask(async (signal, meanwhile) => {
      if (soFar) meanwhile(soFar);
      const first = await noWorseThan(soFar, guess(position, { timeout }, signal), (reply) => Boolean(reply.guess));
      if (first.status !== "solved" || first.guess.method !== "perfect") return first;
      // The runners-up's chances of winning take a longer search, so the best guess is shown first.
      meanwhile(first);
      const full = await guess(position, { timeout, all: true }, signal).catch(() => null);
      return full?.status === "solved" ? full : first;
    });
  }

  #show({ waiting, reply, error }) {
    const outcome = reply ?? error;
    if (outcome) {
      const parts = this.found ? guessParts(this.found) : [heading("No best guess")];
      const trouble = outcome.status === "solved" ? [] : [paragraph(sentence(outcome.message)), this.#retry(outcome)];
      fillGuessCard([...parts, ...(waiting ? [stillWaiting()] : trouble)], { busy: waiting });
      this.#redraw();
    } else if (waiting) {
      fillGuessCard([mutedParagraph("Looking for the best guess…"), stillWaiting()], { busy: true });
      this.#redraw();
    } else if (!byId("guess").hidden) {
      fillGuessCard([mutedParagraph("The best guess follows the answer.")], { busy: true });
    }
  }
}

function fillGuessCard(parts, { busy = false } = {}) {
  const card = byId("guess");
  holdHeight(card, busy);
  card.dataset.busy = busy;
  card.hidden = false;
  byId("guess-body").replaceChildren(...parts.filter(Boolean));
}

function guessParts({ cell, method, text, candidates, fifty_fifties: fiftyFifties, dead }) {
  const exact = method === "perfect";
  const label = element("span", { className: exact ? "method" : "method estimated" }, exact ? "Exact" : "Estimate");
  const unsettled = (cells) => mutedParagraph(unbroken(`A 50/50 that no later clue can settle: ${places(cells)}.`));
  return [
    heading(`Best guess: ${place(cell)} `, label),
    paragraph(unbroken(text)),
    candidates.length && candidatesTable(candidates, exact),
    candidates.length > 1 && mutedParagraph(ranking(candidates, exact)),
    ...fiftyFifties.slice(0, MOST_FIFTY_FIFTIES).map(unsettled),
    fiftyFifties.length > MOST_FIFTY_FIFTIES && mutedParagraph(`There are ${fiftyFifties.length} such 50/50s.`),
    dead.length && mutedParagraph(unbroken(`Dead, as only one clue is possible: ${places(dead)}.`)),
  ];
}

/** A sentence on the order of the table, which a reader would otherwise take to be by risk. */
function ranking(candidates, exact) {
  if (!exact) return "The order weighs the next move as well as this one, so the safest cell may not come first.";
  const unknown = candidates.some(({ win }) => win === null) ? " A dash is a chance that was not worked out." : "";
  return `The best guess wins the game most often, and need not be the safest.${unknown}`;
}

/** The chosen cell and its runners-up. Only an `exact` search gives chances of winning. */
function candidatesTable(candidates, exact) {
  const header = (text, scope) => element("th", { scope }, text);
  const row = ({ cell, win, safety, progress }) => {
    const chances = [...(exact ? [win] : []), 1 - safety, progress];
    const figures = chances.map((chance) => element("td", {}, chance === null ? "–" : percentOrCertain(chance)));
    return element("tr", {}, header(place(cell), "row"), ...figures);
  };
  const titles = ["Cell", ...(exact ? ["Wins"] : []), "Risk", "Safe cell next"].map((title) => header(title, "col"));
  const head = element("thead", {}, element("tr", {}, ...titles));
  const body = element("tbody", {}, ...candidates.map(row));
  return element("table", { ariaLabel: "The best guess and its runners-up" }, head, body);
}
