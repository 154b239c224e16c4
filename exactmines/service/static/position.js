// The position on the analysis page: its edits, its undo history, and the examples to start from.
//
// An edit makes a new position, which is { rows, total, trustFlags, offcuts, reading?, shot?, typed? }.
// In `rows`, an `F` is the player's flag and an `M` a known mine.
// `offcuts` are the rows as they were before the board shrank, so that growing it again brings them back.
// `reading` says how it was read (see reader.js). `shot` is what was seen in its picture, and `typed` the total
// that the user typed (see screenshot.js).

const MAX_CELLS = 10_000;

export const sizeOf = ({ rows }) => ({ width: rows[0].length, height: rows.length });
export const symbolAt = ({ rows }, [row, col]) => rows[row][col];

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

// --- Undo and redo. Each step also keeps where the cursor was, so that the user goes on from there.

const MOST_STEPS = 2000;

export class Timeline {
  #past = [];
  #future = [];
  #gesture = null;
  #bookmark;

  /** `bookmark()` says where the user is now. `undo` and `redo` return what it said, or null if there is no step. */
  constructor(present, bookmark) {
    this.present = present;
    this.#bookmark = bookmark;
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  /** Changes in a row that name the same `gesture`, such as one drag, are undone together. */
  record(value, gesture = null) {
    if (gesture === null || gesture !== this.#gesture) this.#past.push(this.#moment());
    if (this.#past.length > MOST_STEPS) this.#past.shift();
    this.present = value;
    this.#future = [];
    this.#gesture = gesture;
  }

  /** Change the present without making that a step to undo. */
  amend(value) {
    this.present = value;
  }

  /** Take back what `gesture` changed, and leave nothing to redo. */
  retract(gesture) {
    if (gesture === this.#gesture) this.#step(this.#past, []);
  }

  undo() {
    return this.#step(this.#past, this.#future);
  }

  redo() {
    return this.#step(this.#future, this.#past);
  }

  #moment() {
    return { value: this.present, bookmark: this.#bookmark() };
  }

  #step(from, to) {
    if (!from.length) return null;
    to.push(this.#moment());
    const { value, bookmark } = from.pop();
    this.present = value;
    this.#gesture = null;
    return bookmark;
  }
}

// --- Positions to start from

const example = (total, rows) => fromRows(rows.trim().split(/\s+/), total);

export const NEW_BOARDS = {
  "Beginner: 9×9, 10 mines": blank(9, 9, 10),
  "Intermediate: 16×16, 40 mines": blank(16, 16, 40),
  "Expert: 30×16, 99 mines": blank(30, 16, 99),
};

export const EXAMPLES = {
  "Beginner game": example(10, `
    ?????????
    ????2111?
    ????1001?
    ?1111012?
    ?200001??
    ?21000111
    ??1000000
    111000000
    000000000`),
  "Intermediate game": example(40, `
    ?11F100000000000
    ?221111211000000
    ?F2001F2F1122100
    ?F310112111FF100
    12F1000000122211
    01222110000001F1
    001F2F1000122211
    00112110002FF100
    23321000002F4210
    ??FF310011334?10
    ???FF2001F2FF210
    ???3F31111222111
    ???112F10000002?
    ???111110000113F
    ??????1112111F2?
    ??????11F2F111??`),
  "Expert game": example(99, `
    01?1011101110122212???????????
    12?322F101F101FF2F2???????????
    ??3FF2110112122222????????????
    ???443111101F22111????????????
    ???2FF11F1012F2F12????????????
    ?????3122322213221????????????
    ?????211F2FF101F23????????????
    ?????F2112222122??????????????
    ?????F3011112F12??????????????
    ?????F201F11F212??????????????
    ?????33222332213??????????????
    ??????????????????????????????
    ??????????????????????????????
    ??????????????????????????????
    ??????????????????????????????
    ??????????????????????????????`),
  "The 1-2-1 pattern": example(null, `
    ?????
    11211
    00000`),
  "An endgame that the total decides": example(10, `
    2F31012?
    2FF201F?
    24F2012?
    1F21012?
    221001F?
    F100012?`),
  "A coin toss": example(1, `
    ??
    11
    00`),
  "A pencil puzzle": example(null, `
    ?2??0?1
    ??3????
    23?34??
    1?????2
    ???????
    0??5?1?
    ????0??`),
  "A wrong flag": example(null, `
    ??F??
    11211
    00000`),
};
