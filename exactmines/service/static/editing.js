// Editing the position: by the menus and fields, by the keyboard, and by mouse, pen or touch.
// Each `watch` function connects its events to the `grid` on the screen and to the `editor` of analyser.js.

import { button, byId, closeMenusWhenDone, element, mention, warn } from "./dom.js";
import { PLAIN } from "./looks.js";
import { blank, EXAMPLES, NEW_BOARDS, resized, sizeOf, totalFrom } from "./position.js";

// --- The menus, brushes and fields around the board

const ZOOM_STEP = 1.25;

/** The symbol that a click paints; empty if a click explains. */
export const brush = () => byId("brushes").querySelector(":checked").value;

export function showFields(position) {
  const { width, height } = sizeOf(position);
  Object.assign(byId("width"), { value: width, defaultValue: width });
  Object.assign(byId("height"), { value: height, defaultValue: height });
  byId("total").value = position.total ?? "";
  byId("check-flags").checked = !position.trustFlags;
}

export function watchControls(grid, editor) {
  fillMenus(editor);
  fillBrushes(grid);
  watchFields(editor);
  byId("undo").onclick = editor.undo;
  byId("redo").onclick = editor.redo;
  byId("close-reason").onclick = () => {
    editor.closeReason();
    grid.root.focus();
  };
  byId("zoom-in").onclick = () => grid.zoom(ZOOM_STEP);
  byId("zoom-out").onclick = () => grid.zoom(1 / ZOOM_STEP);
  byId("zoom-fit").onclick = () => grid.fit();
  // Typing goes on after a click on one of these, since the focus stays on the board.
  for (const id of ["undo", "redo", "zoom-in", "zoom-out", "zoom-fit"]) {
    byId(id).onmousedown = (event) => document.activeElement === grid.root && event.preventDefault();
  }
}

function fillMenus({ load, position }) {
  const entries = (boards) => Object.entries(boards).map(([name, board]) => button(name, () => load(board)));
  const anySize = button("Another size…", () => {
    const { width, height } = sizeOf(position());
    load(blank(width, height, null));
    byId("width").focus();
    byId("width").select();
  });
  byId("sizes").append(...entries(NEW_BOARDS), anySize);
  byId("examples").append(...entries(EXAMPLES));
  closeMenusWhenDone();
}

function fillBrushes(grid) {
  for (const value of "?FS012345678") {
    const { kind, text, label } = PLAIN[value];
    const choice = element("input", { type: "radio", name: "brush", value, ariaLabel: `Paint ${label}`, title: label });
    const sample = element("span", { className: `cell ${kind}`, ariaHidden: "true" }, value === "?" ? value : text);
    byId("brushes").append(element("label", {}, choice, sample));
  }
  byId("brushes").onchange = () => grid.root.classList.toggle("painting", Boolean(brush()));
}

function watchFields({ change, position, typeTotal }) {
  function apply(edit) {
    try {
      edit(position());
    } catch (error) {
      showFields(position());
      warn(error.message);
    }
  }

  byId("width").onchange = byId("height").onchange = () =>
    apply((now) => change(resized(now, byId("width").valueAsNumber, byId("height").valueAsNumber)));
  // A size counts only once it is entered. Until then, Ctrl-Z is the field's and not the board's.
  byId("width").onkeydown = byId("height").onkeydown = (event) => {
    if (event.target.value !== event.target.defaultValue && (event.ctrlKey || event.metaKey)) event.stopPropagation();
  };
  byId("check-flags").onchange = ({ target }) => change({ ...position(), trustFlags: !target.checked });

  let visit; // All that is typed in one visit to the field is one step to undo.
  byId("total").onfocus = () => (visit = Symbol());
  byId("total").oninput = ({ target }) => apply(() => typeTotal(totalFrom(target.value), visit));
}

// --- The keyboard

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
      // Someone who types a board without looking up must be told, because a skipped key shifts every later cell.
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

// --- Mouse, pen and touch

/** The cells on the way from one to another, since a quick drag reports only a few of them. */
function cellsBetween([row, col], [lastRow, lastCol]) {
  const steps = Math.max(Math.abs(lastRow - row), Math.abs(lastCol - col), 1);
  const between = (first, last, step) => Math.round(first + ((last - first) * step) / steps);
  return Array.from({ length: steps + 1 }, (_, step) => [between(row, lastRow, step), between(col, lastCol, step)]);
}

export function watchPointer(grid, { brush, paint, retract, toggleFlag, explain }) {
  let stroke = null;

  function extend(cell) {
    if (cell) {
      grid.moveTo(cell);
      paint(cellsBetween(stroke.last ?? cell, cell), brush(), stroke);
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
    // The Menu key targets the whole board, and its coordinates mean nothing, so it acts on the cursor.
    const cell = event.target === grid.root ? grid.cursor : grid.cellAt(event);
    if (!cell) return;
    event.preventDefault();
    if (stroke) return; // A finger that rests while it paints is not a long press.
    grid.moveTo(cell);
    toggleFlag(cell);
  });
}
