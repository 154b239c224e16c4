// What the page does for a board that was read from a picture. It shows the picture, with a close-up of each cell that
// is in doubt, and looks after the total, which a picture often lacks.
//
// A position keeps what was seen as `shot`: { lattice, unsure, cutOff, asRead }, so that undoing brings the doubts back
// too. `asRead` has the rows and the unsure cells before any correction, and the reader's notes.

import { button, byId, element, paragraph, typingInField } from "./dom.js";
import { PLAIN } from "./looks.js";
import { painted, sizeOf, totalFrom, unsureCells } from "./position.js";
import { counted, place } from "./words.js";

const MOST_CLOSE_UPS = 4;
const MARGIN = 0.5; // in cells
const WIDEST = 1200; // in pixels

/** A canvas that shows so many rows and columns of the picture from a cell on, with the `marked` cells framed. */
function view({ reading: { image }, shot: { lattice } }, [top, left], [rows, columns], marked, label) {
  if (!image) return ""; // It was too large to keep through a reload.
  const [across, down] = [columns + 2 * MARGIN, rows + 2 * MARGIN];
  const side = Math.min(64, WIDEST / Math.max(across, down));
  const canvas = element("canvas", { width: across * side, height: down * side, role: "img", ariaLabel: label });
  const pen = canvas.getContext("2d");
  // From here on the unit is a cell, and the origin is the board's.
  pen.scale(side, side);
  pen.translate(MARGIN - left, MARGIN - top);
  const { pitch_x: wide, pitch_y: high, offset } = lattice;
  const corner = [offset[1] - lattice.left / wide, offset[0] - lattice.top / high];
  pen.drawImage(image, ...corner, image.width / wide, image.height / high);
  for (const [colour, width] of [["#fff", 0.2], ["#c2188b", 0.11]]) {
    Object.assign(pen, { strokeStyle: colour, lineWidth: width });
    for (const [row, col] of marked) pen.strokeRect(col - 0.05, row - 0.05, 1.1, 1.1);
  }
  return canvas;
}

function corrected(position, cell, symbol) {
  const unsure = position.shot.unsure.filter((other) => `${other}` !== `${cell}`);
  return { ...painted(position, [cell], symbol), shot: { ...position.shot, unsure } };
}

/** Whether two lattices have the same cells: each side of one is within half a cell of the other's. */
function sameLattice(one, other) {
  const sides = ({ left, top, columns, rows, pitch_x: wide, pitch_y: high }) =>
    [left, top, left + columns * wide, top + rows * high];
  const halfCell = Math.min(one.pitch_x, one.pitch_y) / 2;
  const close = sides(one).every((side, at) => Math.abs(side - sides(other)[at]) < halfCell);
  return close && one.columns === other.columns && one.rows === other.rows;
}

/** A new reading of a picture, with the corrections that the user made to the `old` one. */
export function withCorrections(position, old) {
  const { lattice, asRead, unsure } = old.shot;
  if (!sameLattice(position.shot.lattice, lattice)) return position;
  // A side that is cut off in only one of the two readings shifts the cells.
  const inOld = (cell) => cell.map((at, axis) => at - position.shot.lattice.offset[axis] + lattice.offset[axis]);
  const correction = ([row, col]) => old.rows[row]?.[col] !== asRead.rows[row]?.[col] && old.rows[row]?.[col];
  const rows = position.rows.map((line, row) =>
    Array.from(line, (symbol, col) => correction(inOld([row, col])) || symbol).join(""),
  );
  const among = (cells, cell) => cells.some((other) => `${other}` === `${inOld(cell)}`);
  const unsettled = position.shot.unsure.filter((cell) => among(unsure, cell) || !among(asRead.unsure, cell));
  return { ...position, rows, shot: { ...position.shot, unsure: unsettled } };
}

/** Whether a cut-off picture is yet to be read with the total. A board that only touches the edge is then whole. */
export function awaitsWholeBoard({ shot, reading, total }) {
  return Boolean(shot?.cutOff && reading.image) && total !== null && total !== reading.triedTotal;
}

function closeUp(cell, { position, change }) {
  const name = place(cell);
  const choices = [..."?F012345678"].map((symbol) => {
    const { kind, text, label } = PLAIN[symbol];
    const choice = button(symbol === "?" ? symbol : text, () => {
      change(corrected(position(), cell, symbol));
      (byId("doubts").querySelector("button") ?? byId("board")).focus({ preventScroll: true });
    });
    return Object.assign(choice, { className: `cell ${kind}`, title: label, ariaLabel: `${name} is: ${label}` });
  });
  const tile = view(position(), cell, [1, 1], [cell], `The picture at ${name}`);
  return element("li", {}, element("div", {}, tile, name), element("div", { className: "symbols" }, ...choices));
}

export function showScreenshot(editor) {
  const { shot } = editor.position();
  byId("shot").hidden = !shot;
  if (!shot) return;
  const unsure = unsureCells(editor.position());
  const { offset, rows, columns } = shot.lattice;
  const picture = view(editor.position(), offset, [rows, columns], unsure, "The board in your picture");
  byId("shot-view").replaceChildren(picture || paragraph("Your picture was too large to keep through a reload."));
  byId("shot-text").textContent = unsure.length
    ? `Unsure of ${counted(unsure.length, "cell")}, read as hidden. Choose what the picture shows:`
    : "No cell is in doubt.";
  byId("doubts").replaceChildren(...unsure.slice(0, MOST_CLOSE_UPS).map((cell) => closeUp(cell, editor)));
}

// --- The field "Total mines", and the note beside it
// A total that the user typed is the position's `typed`: { total, size? }. It has a `size` only while the picture on
// show cannot use it. It then waits for a picture of that size, so that one bad screenshot does not lose it.

const totalField = byId("total");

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
  if (takeFocus && !typingInField() && !matchMedia("(pointer: coarse)").matches) totalField.focus();
  if (document.activeElement === totalField) totalField.select();
}

/** `conflict` is that of the answer, if it has one. */
export function showTotalNote(position, conflict) {
  const wrong = Boolean(conflict?.uses_total);
  const { text = "", urgent = false } = position.shot ? noteOnPicture(position) : {};
  // What the clues of a cut-off board allow says nothing about the whole board.
  const advised = wrong && !position.shot?.cutOff;
  totalField.ariaInvalid = wrong;
  byId("total-note").textContent = advised ? `This total does not fit. ${urgent ? text : ""}`.trim() : text;
  byId("total-note").classList.toggle("urgent", wrong || urgent);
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
