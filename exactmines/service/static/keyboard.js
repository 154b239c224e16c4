// Editing by keyboard.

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

export function watchKeyboard(grid, { brush, paint, explain, closeReason, undo, redo }) {
  /** Move in reading order, so that one row runs on into the next. */
  function advance(step) {
    const { width, height, cursor } = grid;
    const index = cursor[0] * width + cursor[1] + step;
    if (index >= 0 && index < width * height) grid.moveTo([Math.floor(index / width), index % width]);
  }

  /** Whether the key means something on the board. */
  function press(key) {
    const symbol = ALIASES[key.toUpperCase()] ?? key.toUpperCase();
    if (/^[0-8?FS]$/.test(symbol)) {
      paint([grid.cursor], symbol);
      advance(1);
    } else if (key in MOVES) {
      grid.moveTo(grid.cursor.map((at, axis) => at + MOVES[key][axis]));
    } else if (key === "Backspace" || key === "Delete") {
      if (key === "Backspace") advance(-1);
      paint([grid.cursor], "?");
    } else if (key === "Enter" || key === " ") {
      if (brush()) paint([grid.cursor], brush());
      else explain(grid.cursor);
    } else {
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
