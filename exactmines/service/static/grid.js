// The board on the screen: its cells, rulers, cursor and zoom, and the scrolling that brings cells into view.
// Only the cells whose look has changed are drawn again.

import { byId, element } from "./dom.js";
import { place } from "./words.js";

// The side of a cell, in pixels. Below LEGIBLE, a percentage no longer fits.
const SMALLEST = 4, LEGIBLE = 24, COMFORTABLE = 28, ROOMY = 56, LARGEST = 80;
const RULER = 24;
const MOST_ANIMATED = 1000; // cells: a transition on each of many more would stall the page

const clamp = (value, least, most) => Math.max(least, Math.min(value, most));
const range = (length) => Array.from({ length }, (_, index) => index);
const tick = (text) => element("span", { className: "tick", ariaHidden: "true" }, text);

export class Grid {
  width = 0;
  height = 0;
  cursor = [0, 0];
  // Typing has filled the last cell. The cursor is still drawn there, but counts as being after it.
  #pastEnd = false;
  #cells = [];
  #looks = [];
  #side = COMFORTABLE;
  #zoomed = false;

  /** `root` is the element with the role of grid. Its parent scrolls. */
  constructor(root) {
    this.root = root;
    window.addEventListener("resize", () => this.#zoomed || this.fit(COMFORTABLE));
  }

  show(looks) {
    if (looks.length !== this.height || looks[0].length !== this.width) this.#build(looks[0].length, looks.length);
    looks.forEach((line, row) => line.forEach((look, col) => this.#drawCell(row, col, look)));
    this.#looks = looks;
    this.#at(this.cursor).classList.add("cursor");
  }

  /** The cell under a pointer, or null. */
  cellAt({ clientX, clientY }) {
    const id = /^cell-(\d+)-(\d+)$/.exec(document.elementFromPoint(clientX, clientY)?.id);
    return id && [Number(id[1]), Number(id[2])];
  }

  moveTo([row, col]) {
    this.#pastEnd = false;
    this.#at(this.cursor)?.classList.remove("cursor");
    this.cursor = [clamp(row, 0, this.height - 1), clamp(col, 0, this.width - 1)];
    this.#at(this.cursor).classList.add("cursor");
    this.root.setAttribute("aria-activedescendant", this.#at(this.cursor).id);
  }

  /** Move on in reading order, so that one row runs into the next. */
  advance() {
    const [row, col] = this.cursor;
    if (col + 1 < this.width) this.moveTo([row, col + 1]);
    else if (row + 1 < this.height) this.moveTo([row + 1, 0]);
    else this.#pastEnd = true;
  }

  /** The cell that `advance` comes from, or null at the start of the board. */
  get previous() {
    const [row, col] = this.cursor;
    if (this.#pastEnd) return this.cursor;
    if (col > 0) return [row, col - 1];
    return row > 0 ? [row - 1, this.width - 1] : null;
  }

  bookmark() {
    return { cursor: this.cursor, pastEnd: this.#pastEnd };
  }

  returnTo({ cursor, pastEnd }) {
    this.moveTo(cursor);
    this.#pastEnd = pastEnd;
    if (document.activeElement === this.root) this.revealCursor();
  }

  revealCursor() {
    this.#at(this.cursor).scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  zoom(factor) {
    this.#resize(clamp(Math.round(this.#side * factor), SMALLEST, LARGEST));
    this.#zoomed = true;
  }

  /** Make the whole board visible, unless that takes cells smaller than `least`. */
  fit(least = SMALLEST) {
    const viewport = this.root.parentElement;
    const tallest = parseFloat(getComputedStyle(viewport).maxHeight) || viewport.offsetHeight;
    const side = Math.min((viewport.offsetWidth - RULER) / this.width, (tallest - RULER) / this.height);
    this.#resize(clamp(Math.floor(side), side >= LEGIBLE ? LEGIBLE : least, ROOMY));
    this.#zoomed = least === SMALLEST;
  }

  #resize(side) {
    this.#side = side;
    this.root.style.setProperty("--side", `${side}px`);
    this.root.classList.toggle("tiny", side < LEGIBLE);
  }

  #at([row, col]) {
    return this.#cells[row]?.[col];
  }

  #build(width, height) {
    Object.assign(this, { width, height });
    this.#looks = [];
    this.root.replaceChildren();
    this.root.style.setProperty("--columns", width);
    this.root.classList.toggle("vast", width * height > MOST_ANIMATED);
    this.root.ariaLabel = `Board, ${width} wide and ${height} high`;
    this.fit(COMFORTABLE);
    this.#cells = range(height).map((row) =>
      range(width).map((col) => element("div", { id: `cell-${row}-${col}`, role: "gridcell" })),
    );
    this.root.append(
      element("div", { className: "row ruler", ariaHidden: "true" }, tick(""), ...range(width).map(tick)),
      ...this.#cells.map((cells, row) => element("div", { className: "row", role: "row" }, tick(row), ...cells)),
    );
    this.moveTo(this.cursor);
  }

  #drawCell(row, col, look) {
    const old = this.#looks[row]?.[col];
    if (old?.label === look.label && old.text === look.text) return;
    const cell = this.#cells[row][col];
    cell.className = `cell ${look.kind}`;
    cell.textContent = look.text;
    cell.ariaLabel = cell.title = `${place([row, col])}: ${look.label}`;
    cell.style.backgroundColor = look.fill ?? "";
    cell.style.color = look.ink ?? "";
  }
}

// --- Scrolling to the cells of a contradiction or of a reason. Nothing scrolls while the user is editing.

const GAP = 8; // in pixels, below the answer

const verdict = byId("verdict");
const viewport = byId("viewport");
const culprits = () => [...viewport.querySelectorAll(".clash")];
const clipped = () => viewport.scrollWidth > viewport.clientWidth || viewport.scrollHeight > viewport.clientHeight;

/** What the user last pressed, typed in or scrolled since a board was loaded, if anything. */
let touched = null;

/** Call this when a board is loaded. Until the user next acts, the page may scroll to its contradiction. */
export function awaitVerdict() {
  touched = null;
}

export function showCulprit({ conflict }) {
  byId("show-culprit").hidden = !(conflict && clipped() && culprits().length);
  if (!conflict || viewport.contains(touched)) return;
  scrollBoard(culprits());
  if (touched) return;
  if (conflict.uses_total) byId("total-card").scrollIntoView({ block: "nearest" });
  else scrollPage();
}

/** How far to scroll along one axis for the stretch `from`–`to` to lie in `start`–`end`, or at least to begin there. */
function distance(from, to, start, end) {
  if (from >= start && to <= end) return 0;
  return Math.min(from - start, (from + to - start - end) / 2);
}

/** Scroll the board, and not the page, so that all of `cells` are seen, or at least the first. */
export function scrollBoard(cells) {
  const boxes = cells.map((cell) => cell.getBoundingClientRect());
  if (!boxes.length) return;
  const least = (edge) => Math.min(...boxes.map((box) => box[edge]));
  const most = (edge) => Math.max(...boxes.map((box) => box[edge]));
  const view = viewport.getBoundingClientRect();
  const rulers = viewport.querySelector(".tick").getBoundingClientRect();
  const across = [view.left + rulers.width, view.left + viewport.clientWidth];
  const down = [view.top + rulers.height, view.top + viewport.clientHeight];
  viewport.scrollBy(distance(least("left"), most("right"), ...across), distance(least("top"), most("bottom"), ...down));
  // If they are too far apart to be seen together, the corner of their box may hold none of them.
  const { left, right, top, bottom } = cells[0].getBoundingClientRect();
  viewport.scrollBy(distance(left, right, ...across), distance(top, bottom, ...down));
}

/** Where the answer lies below the board, go down to it, but never so far as to lose the top of the board. */
function scrollPage() {
  const { top } = viewport.getBoundingClientRect();
  // The card sticks to the foot of the window, so that is switched off while its real place is measured.
  verdict.style.position = "static";
  const overhang = verdict.getBoundingClientRect().bottom - window.innerHeight;
  verdict.style.position = "";
  window.scrollBy(0, Math.min(top, Math.max(overhang + GAP, 0)));
}

for (const type of ["keydown", "pointerdown", "wheel"]) {
  // In the capturing phase, so that the key or click that loads a board is noted before `awaitVerdict` forgets it.
  document.addEventListener(type, ({ target }) => (touched = target), { capture: true, passive: true });
}
byId("show-culprit").onclick = () => {
  scrollBoard(culprits());
  scrollPage();
};
new ResizeObserver(() => verdict.style.setProperty("--height", `${verdict.offsetHeight}px`)).observe(verdict);
