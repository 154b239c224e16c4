// Editing by mouse, pen and touch.

/** The cells on the way from one to another, since a quick drag reports only a few of them. */
function line([row, col], [lastRow, lastCol]) {
  const steps = Math.max(Math.abs(lastRow - row), Math.abs(lastCol - col), 1);
  const between = (first, last, step) => Math.round(first + ((last - first) * step) / steps);
  return Array.from({ length: steps + 1 }, (_, step) => [between(row, lastRow, step), between(col, lastCol, step)]);
}

export function watchPointer(grid, { brush, paint, retract, toggleFlag, explain }) {
  let stroke = null;

  function extend(cell) {
    if (cell) {
      grid.moveTo(cell);
      paint(line(stroke.last ?? cell, cell), brush(), stroke);
    }
    stroke.last = cell;
  }

  /** A second finger means that the first was the start of a scroll. */
  function abandon() {
    if (stroke) retract(stroke);
    stroke = null;
  }

  grid.root.addEventListener("pointerdown", (event) => {
    if (!event.isPrimary) return abandon();
    const cell = grid.cellAt(event);
    if (!cell || !brush() || event.button !== 0 || event.ctrlKey) return;
    stroke = { last: null };
    grid.root.setPointerCapture(event.pointerId);
    extend(cell);
  });
  grid.root.addEventListener("pointermove", (event) => stroke && extend(grid.cellAt(event)));
  grid.root.addEventListener("pointerup", () => (stroke = null));
  grid.root.addEventListener("pointercancel", abandon);

  grid.root.addEventListener("click", (event) => {
    const cell = grid.cellAt(event);
    if (!cell || brush()) return;
    grid.moveTo(cell);
    explain(cell);
  });

  grid.root.addEventListener("contextmenu", (event) => {
    // The Menu key aims at the board as a whole, and its coordinates are those of no chosen cell.
    const cell = event.target === grid.root ? grid.cursor : grid.cellAt(event);
    if (!cell) return;
    event.preventDefault();
    if (stroke) return; // A finger that rests while it paints is not a long press.
    grid.moveTo(cell);
    toggleFlag(cell);
  });
}
