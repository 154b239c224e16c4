// The answer in words.

import { byId, element } from "./dom.js";
import { guesses } from "./looks.js";
import { percent } from "./scale.js";
import { holdHeight, stillWaiting } from "./waiting.js";
import { counted, places, sentence, unbroken } from "./words.js";

const MOST_DIGITS = 15;

const heading = (text) => element("h2", {}, text);
const line = (text) => element("p", {}, text);
const aside = (text) => element("p", { className: "muted" }, text);

/** Show the state of the answer's slot. `retry` is a button, or null. */
export function showVerdict({ waiting, reply, error }, retry) {
  const card = byId("verdict");
  const solving = waiting && reply?.status !== "solved";
  holdHeight(card, solving);
  card.dataset.busy = waiting;
  card.classList.toggle("warning", Boolean(retry || reply?.conflict));
  let parts;
  if (solving) parts = [heading("Solving…"), stillWaiting()];
  else if (error) parts = [heading("No answer"), line(sentence(error.message))];
  else parts = reply.conflict ? contradiction(reply) : findings(reply, waiting);
  byId("verdict-body").replaceChildren(...[...parts, retry].filter(Boolean));
}

function findings(answer, counting) {
  const incomplete = answer.status === "incomplete";
  return [
    heading(incomplete ? "Incomplete answer" : nextMove(answer)),
    incomplete && line(`${sentence(answer.message)} ${whatStands(answer)}`),
    answer.safe && tally(answer),
    answer.safe?.length && line(`Safe: ${places(answer.safe)}.`),
    safestGuesses(answer),
    ...flagLines(answer),
    counting ? aside("Counting the layouts…") : answer.layouts && aside(model(answer)),
    counting && stillWaiting(),
  ];
}

function contradiction({ board, message, conflict, trust_flags: trusted }) {
  return [
    heading(conflict.uses_total ? "The total does not fit" : "This board is impossible"),
    line(message),
    trusted && conflict.flags.length && aside("If a flag may be wrong, “Check my flags” tests them all."),
    conflict.minimal && board.some((row) => row.includes("?")) && aside("Click a hidden cell with Explain to see why."),
  ];
}

function nextMove({ safe, undecided, board, total_mines: total }) {
  if (safe.length || board.some((row) => row.includes("S"))) return "No guess is needed";
  if (!undecided) return "Nothing is left to open";
  return total === null ? "A guess is needed, unless the total settles a cell" : "A guess is needed";
}

function whatStands({ safe, unresolved }) {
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
  return line(unbroken(`Safest, at a risk of ${percent(answer.probabilities[row][col], 1)}: ${places(cells)}.`));
}

function flagLines({ wrong_flags: wrong = [], unproven_flags: unproven = [] }) {
  const listed = (cells, noun, fate) =>
    cells.length && line(`${counted(cells.length, noun)}, ${fate}: ${places(cells)}.`);
  return [listed(wrong, "wrong flag", "safe to open"), listed(unproven, "unproven flag", "taken as hidden")];
}

function model({ layouts, total_mines: total }) {
  const what = total === null ? "the clues, with any number of mines" : "the clues and the total";
  if (layouts === "1") return `One layout fits ${what}.`;
  const count = layouts.length <= MOST_DIGITS ? Number(layouts).toLocaleString("en") : `About ${rounded(layouts)}`;
  return `${count} layouts fit ${what}, all equally likely.`;
}

/** A count comes as a string, and can be far past what a number holds. */
function rounded(digits) {
  const [lead, exponent] = Number(digits.slice(0, MOST_DIGITS)).toExponential(2).split("e");
  const power = Number(exponent) + digits.length - MOST_DIGITS;
  return `${lead} × 10${String(power).replace(/\d/g, (digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[digit])}`;
}
