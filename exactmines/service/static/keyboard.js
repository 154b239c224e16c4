// Editing by keyboard.

import { mention } from "./notice.js";

const ALIASES = { "/": "?", H: "?" };
const PAGE = 10;
const MOVES = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-PAGE, 0],
  PageDown: [PAGE, 0],
  Home: [0, -Infinity],
  End: [0, Infinity],
};

export function watchKeyboard(grid, { brush, paint, type, explain, closeReason, undo, redo }) {
  function backspace() {
    const cell = grid.previous;
    if (!cell) return;
    type(cell, "?");
    grid.moveTo(cell);
  }

  /** Whether the key means something on the board. */
  function press(key) {
    const symbol = ALIASES[key.toUpperCase()] ?? key.toUpperCase();
    if (/^[0-8?FMS]$/.test(symbol)) {
      type(grid.cursor, symbol);
      grid.advance();
    } else if (key in MOVES) {
      grid.moveTo(grid.cursor.map((at, axis) => at + MOVES[key][axis]));
    } else if (key === "Backspace") {
      backspace();
    } else if (key === "Delete") {
      type(grid.cursor, "?");
    } else if (key === "Enter" || key === " ") {
      if (brush()) paint([grid.cursor], brush());
      else explain(grid.cursor);
    } else {
      // To someone who copies a board without looking up, a key that is dropped shifts every later cell.
      if (key.length === 1) mention(`“${key}” was skipped. A cell is one of 0–8, ?, F, M and S.`);
      return false;
    }
    return true;
  }

  grid.root.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !press(event.key)) return;
    event.preventDefault();
    grid.revealCursor();
  });

  document.addEventListener("keydown", (event) => {
    if (event.target.closest("dialog")) return;
    if (event.key === "Escape") closeReason();
    const action = { z: event.shiftKey ? redo : undo, y: redo }[event.key.toLowerCase()];
    if (action && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      action();
    }
  });
}
