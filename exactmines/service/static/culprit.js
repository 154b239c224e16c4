// Brings an impossible board's headline, and the cells to blame, into view. Nothing moves under a user who is at work.
// A reason brings its cells into view by the same means.

import { byId } from "./dom.js";

const GAP = 8; // in pixels, below the answer

const verdict = byId("verdict");
const viewport = byId("viewport");
const culprits = () => [...viewport.querySelectorAll(".clash")];
const clipped = () => viewport.scrollWidth > viewport.clientWidth || viewport.scrollHeight > viewport.clientHeight;

/** What the user last pressed, typed in or scrolled since a board was loaded, if anything. */
let touched = null;

/** A new board has come, and the user is waiting to be shown it. */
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
  // The card sticks to the foot of the window, so its own place is known only while it is let go.
  verdict.style.position = "static";
  const overhang = verdict.getBoundingClientRect().bottom - window.innerHeight;
  verdict.style.position = "";
  window.scrollBy(0, Math.min(top, Math.max(overhang + GAP, 0)));
}

for (const type of ["keydown", "pointerdown", "wheel"]) {
  // In the capturing phase, so that a key or a press that loads a board is over with before the board comes.
  document.addEventListener(type, ({ target }) => (touched = target), { capture: true, passive: true });
}
byId("show-culprit").onclick = () => {
  scrollBoard(culprits());
  scrollPage();
};
new ResizeObserver(() => verdict.style.setProperty("--height", `${verdict.offsetHeight}px`)).observe(verdict);
