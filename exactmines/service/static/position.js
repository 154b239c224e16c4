// A position is a value, which an edit replaces: { rows, total, trustFlags, offcuts, shot?, typed? }.
// In `rows`, an `F` is the player's flag and an `M` a known mine.
// `offcuts` are the rows as they were before the board shrank, so that growing it again brings them back.
// `shot` is the picture that it was read from: see screenshot.js.
// `typed` is the total that the user typed: see total.js.

export const MAX_CELLS = 10_000;

export const sizeOf = ({ rows }) => ({ width: rows[0].length, height: rows.length });
export const symbolAt = ({ rows }, [row, col]) => rows[row][col];

export function sameSize(one, other) {
  return one.rows.length === other.rows.length && one.rows[0].length === other.rows[0].length;
}

export function samePosition(one, other) {
  return ["total", "trustFlags", "shot"].every((key) => one[key] === other[key]) && `${one.rows}` === `${other.rows}`;
}

/** The cells that a picture left in doubt, and that the user has not settled. */
export const unsureCells = ({ rows, shot }) => shot?.unsure.filter(([row, col]) => rows[row]?.[col] === "?") ?? [];

export function checkSize(width, height) {
  if (![width, height].every((side) => Number.isInteger(side) && side >= 1)) {
    throw new RangeError("The width and the height must be whole numbers, 1 or more.");
  }
  if (width * height > MAX_CELLS) {
    throw new RangeError(
      `A board of ${width}×${height} is past the ${MAX_CELLS.toLocaleString("en")} cells that this page can draw. ` +
        "The command “exactmines solve” takes far larger ones.",
    );
  }
}

/** The total that a field or a link states: null if it is empty. */
export function totalFrom(text) {
  if (!/^\d{0,9}$/.test(text.trim())) {
    throw new RangeError("The total of mines must be a whole number of up to nine digits, or empty if it is unknown.");
  }
  return text.trim() ? Number(text) : null;
}

export function fromRows(rows, total = null) {
  checkSize(rows[0].length, rows.length);
  return { rows, total, trustFlags: false, offcuts: [] };
}

export const blank = (width, height, total) => fromRows(Array(height).fill("?".repeat(width)), total);

export function painted(position, cells, symbol) {
  const rows = [...position.rows];
  for (const [row, col] of cells) rows[row] = rows[row].slice(0, col) + symbol + rows[row].slice(col + 1);
  return { ...position, rows };
}

/** With a flag set or cleared. An open cell takes none, since clearing it would not bring the clue back. */
export function flagToggled(position, cell) {
  const symbol = { "?": "F", F: "?" }[symbolAt(position, cell)];
  return symbol ? painted(position, [cell], symbol) : position;
}

export function resized(position, width, height) {
  checkSize(width, height);
  const whole = Array.from({ length: Math.max(position.rows.length, position.offcuts.length) }, (_, index) => {
    const row = position.rows[index] ?? "";
    return row + (position.offcuts[index] ?? "").slice(row.length);
  });
  const rows = Array.from({ length: height }, (_, index) => (whole[index] ?? "").padEnd(width, "?").slice(0, width));
  return { ...position, rows, offcuts: whole };
}

/** The position as a board file. A flag that is trusted is written as a known mine, which is what it means. */
export function asText({ rows, total, trustFlags }) {
  const written = trustFlags ? rows.map((row) => row.replaceAll("F", "M")) : rows;
  return [...(total === null ? [] : [`mines: ${total}`]), ...written, ""].join("\n");
}
