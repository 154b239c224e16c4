// The board on the screen: its cells, rulers, cursor and zoom. Only cells whose look has changed are touched.

import { element } from "./dom.js";

// The side of a cell, in pixels. Below LEGIBLE, a percentage no longer fits.
const SMALLEST = 4, LEGIBLE = 24, COMFORTABLE = 28, ROOMY = 56, LARGEST = 80;
const RULER = 24;

const clamp = (value, least, most) => Math.max(least, Math.min(value, most));
const range = (length) => Array.from({ length }, (_, index) => index);
const tick = (text) => element("span", { className: "tick", ariaHidden: "true" }, text);

export class Grid {
  width = 0;
  height = 0;
  cursor = [0, 0];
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
    looks.forEach((line, row) => line.forEach((look, col) => this.#dress(row, col, look)));
    this.#looks = looks;
    this.#at(this.cursor).classList.add("cursor");
  }

  /** The cell under a pointer, or null. */
  cellAt({ clientX, clientY }) {
    const id = /^cell-(\d+)-(\d+)$/.exec(document.elementFromPoint(clientX, clientY)?.id);
    return id && [Number(id[1]), Number(id[2])];
  }

  moveTo([row, col]) {
    this.#at(this.cursor)?.classList.remove("cursor");
    this.cursor = [clamp(row, 0, this.height - 1), clamp(col, 0, this.width - 1)];
    this.#at(this.cursor).classList.add("cursor");
    this.root.setAttribute("aria-activedescendant", this.#at(this.cursor).id);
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

  #dress(row, col, look) {
    const old = this.#looks[row]?.[col];
    if (old?.label === look.label && old.text === look.text) return;
    const cell = this.#cells[row][col];
    cell.className = `cell ${look.kind}`;
    cell.textContent = look.text;
    cell.ariaLabel = cell.title = `(${row}, ${col}): ${look.label}`;
    cell.style.backgroundColor = look.fill ?? "";
    cell.style.color = look.ink ?? "";
  }
}
