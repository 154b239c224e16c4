// The card that says why a cell is what it is: the steps that force it, or two layouts that differ on it.

import { explain } from "./api.js";
import { button, byId, element, heading, mutedParagraph, paragraph } from "./dom.js";
import { scrollBoard } from "./grid.js";
import { layoutLooks } from "./looks.js";
import { holdHeight, retryButton, Slot, stillWaiting } from "./waiting.js";
import { place, sentence, unbroken } from "./words.js";

const VERDICTS = { safe: "is safe", mine: "is a mine", undecided: "can go either way" };
const LAYOUTS = { with_mine: "With a mine", without_mine: "Without" };
const EXCERPT = 7;
const REASON_S = 10;

export class Reason {
  #slot = new Slot((state) => this.#show(state));
  #redraw;
  #cell;
  #retry;
  #layout = null;
  #step = null;

  constructor(redraw) {
    this.#redraw = redraw;
  }

  /** What the board is to show: the explanation, and the name of the chosen layout or the chosen step, if any. */
  get shown() {
    const { reply } = this.#slot.state;
    return reply ? { why: reply.verdict && reply, layout: this.#layout, step: this.#step } : {};
  }

  open(position, cell, timeout = REASON_S) {
    this.#cell = cell;
    this.#retry = (trouble) => retryButton("retry-reason", trouble, timeout, (next) => this.open(position, cell, next));
    this.#slot.ask((signal) => explain(position, { cell, timeout }, signal));
  }

  close() {
    this.#slot.clear();
  }

  #show({ waiting, reply, error }) {
    const card = byId("reason");
    this.#layout = this.#step = null;
    holdHeight(card, waiting);
    card.hidden = !(waiting || reply || error);
    if (waiting) this.#fill(`Looking at ${place(this.#cell)}…`, stillWaiting());
    else if (reply?.verdict) this.#describe(reply);
    else if (reply?.steps?.length) this.#fill("Why this board is impossible", ...this.#steps(reply));
    else if (reply || error) this.#showFailure(reply ?? error);
    this.#redraw();
    if (!card.hidden) reveal([this.#cell, ...(reply?.clues ?? [])]);
  }

  #fill(title, ...parts) {
    byId("reason-body").replaceChildren(heading(title), ...parts.filter(Boolean));
  }

  #showFailure(trouble) {
    const retry = !trouble.conflict && this.#retry(trouble);
    this.#fill(`No reason for ${place(this.#cell)}`, paragraph(sentence(trouble.message)), retry);
  }

  #describe(why) {
    const parts = why.steps.length ? this.#steps(why) : [paragraph(unbroken(why.text))];
    if (why.steps_note) parts.push(mutedParagraph(why.steps_note));
    if (why.verdict === "undecided") {
      parts.push(this.#layouts(why));
      parts.push(mutedParagraph("Choose one to see it whole. Dashed cells differ between the two."));
    }
    this.#fill(`${place(why.cell)} ${VERDICTS[why.verdict]}`, ...parts);
  }

  #steps({ board, cell, steps }) {
    const show = (index) => {
      this.#step = index === null ? null : { board, cell, steps, index };
      this.#redraw();
      const step = steps[index];
      reveal(step ? [...step.clues, ...step.safe, ...step.mines] : [this.#cell, ...steps.flatMap(({ clues }) => clues)]);
    };
    const supposes = steps.some((step) => step.kind === "suppose");
    return [...walk(steps, show), ...(supposes ? [mutedParagraph("Dashed cells hold only while we suppose.")] : [])];
  }

  #layouts(why) {
    const choose = (name) => {
      this.#layout = this.#layout === name ? null : name;
      for (const button of buttons) button.ariaPressed = button.name === this.#layout;
      this.#redraw();
    };
    const buttons = Object.entries(LAYOUTS).map(([name, title]) => {
      const properties = { name, ariaPressed: "false", onclick: () => choose(name) };
      return element("button", properties, title, ...excerpt(layoutLooks(why, name), why.cell));
    });
    return element("div", { className: "layouts" }, ...buttons);
  }
}

/** The stretch of `items` around `index` that a small picture has room for. */
function around(items, index) {
  const first = Math.max(0, Math.min(index - (EXCERPT >> 1), items.length - EXCERPT));
  return items.slice(first, first + EXCERPT);
}

function excerpt(looks, [row, col]) {
  const cell = ({ kind, text }) => element("span", { className: `cell ${kind}` }, text);
  const strip = (cells) => element("span", { className: "strip", ariaHidden: "true" }, ...around(cells, col).map(cell));
  return around(looks, row).map(strip);
}

/** Bring the board into the window with its rulers, and `cells` into the part of it that is on show. */
function reveal(cells) {
  byId("viewport").scrollIntoView({ block: "nearest" });
  scrollBoard(cells.map((cell) => byId(`cell-${cell.join("-")}`)));
}

// --- A reason's steps as a numbered list, with buttons that walk through it

/** The elements that show `steps`. `chosen` is told each new step's index, or null for the whole reason. */
function walk(steps, chosen) {
  let current = null;
  const go = (index) => {
    current = index >= 0 && index < steps.length ? index : null;
    items.forEach((item, at) => (item.ariaCurrent = at === current ? "step" : null));
    where.textContent = current === null ? "Whole reason" : `Step ${current + 1} of ${steps.length}`;
    if (current !== null) list.scrollTop = items[current].offsetTop - 32;
    chosen(current);
  };
  const items = steps.map(({ text, depth }, index) => {
    const item = element("li", { onclick: () => go(index === current ? -1 : index) }, unbroken(text));
    item.style.setProperty("--depth", depth);
    return item;
  });
  const list = element("ol", { className: "steps" }, ...items);
  const where = element("span", { className: "muted" }, "Whole reason");
  const back = button("Back", () => go((current ?? steps.length) - 1));
  const next = button("Next step", () => go((current ?? -1) + 1));
  return [element("div", { className: "walk" }, back, where, next), list];
}
