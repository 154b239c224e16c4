// The field "Total mines", and the note beside it.
// A total that the user typed is the position's `typed`: { total, size? }. It has a `size` only while the picture on
// show cannot use it. It then waits for a picture of that size, so that one bad screenshot does not lose it.

import { byId, typingInField } from "./dom.js";
import { sizeOf, totalFrom } from "./position.js";
import { awaitsWholeBoard } from "./screenshot.js";

const MOST_RUNS = 3;

const field = byId("total");

export const latticeSize = ({ columns, rows }) => `${columns}x${rows}`;

/** The `typed` that goes on from `position` to a new picture with this `lattice`, which was read with `options`. */
export function keptTotal(position, lattice, options) {
  if (options.no_total) return null;
  if (options.mines) return { total: totalFrom(options.mines), size: latticeSize(lattice) };
  const { width: columns, height: rows } = sizeOf(position);
  return position.typed && { size: latticeSize(position.shot?.lattice ?? { columns, rows }), ...position.typed };
}

/** Let the next digits replace the total. With `takeFocus`, do so even if the user is elsewhere, but not in a field. */
export function offerTotal({ takeFocus }) {
  // On a touch screen, the focus would bring up a keyboard that hides the board.
  if (takeFocus && !typingInField() && !matchMedia("(pointer: coarse)").matches) field.focus();
  if (document.activeElement === field) field.select();
}

/** `conflict` is that of the answer, if it has one. */
export function showTotalNote(position, conflict) {
  const wrong = Boolean(conflict?.uses_total);
  const { text = "", urgent = false } = position.shot ? noteOnPicture(position) : {};
  // What the clues of a cut-off board allow says nothing about the whole board.
  const advised = wrong && !position.shot?.cutOff;
  field.ariaInvalid = wrong;
  byId("total-note").textContent = advised ? `${adviceOnWrongTotal(conflict)} ${urgent ? text : ""}`.trim() : text;
  byId("total-note").classList.toggle("urgent", wrong || urgent);
}

function adviceOnWrongTotal({ allowed_totals: runs, allowed_totals_exact: exact }) {
  if (!exact || runs.length > MOST_RUNS) return "Check the total: the clues do not allow it.";
  const allowed = runs.map(([first, last]) => (first === last ? first : `${first} to ${last}`));
  return `Check the total: the clues allow ${allowed.join(" or ")}.`;
}

function noteOnPicture(position) {
  const { shot, reading, total } = position;
  const inPicture = reading.boards[0].total_mines;
  if (awaitsWholeBoard(position)) return { text: "Reading the picture again with this total…" };
  if (shot.cutOff) {
    const result = total === null ? "no total is used" : "with a total the answer may be wrong. Empty this field";
    return { text: `The picture cuts the board off, so ${result}.`, urgent: true };
  }
  if (inPicture === null) {
    if (total === null) return { text: "No total was read. Enter it for the true chances.", urgent: true };
    return { text: "This is the total that you typed." };
  }
  if (total === inPicture) return { text: "Read from the picture." };
  return { text: `The picture says ${inPicture}.`, urgent: true };
}
