// Why one cell is what it is: the clues that force it, or two layouts that differ on it.

import { explain } from "./api.js";
import { scrollBoard } from "./culprit.js";
import { byId, element } from "./dom.js";
import { layoutLooks } from "./looks.js";
import { retryButton } from "./retry.js";
import { Slot } from "./slot.js";
import { walk } from "./steps.js";
import { holdHeight, stillWaiting } from "./waiting.js";
import { place, sentence, unbroken } from "./words.js";

const VERDICTS = { safe: "is safe", mine: "is a mine", undecided: "can go either way" };
const LAYOUTS = { with_mine: "With a mine", without_mine: "Without" };
const EXCERPT = 7;
const REASON_S = 10;

const line = (text, className = "") => element("p", { className }, text);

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
    else if (reply || error) this.#excuse(reply ?? error);
    this.#redraw();
    if (!card.hidden) reveal([this.#cell, ...(reply?.clues ?? [])]);
  }

  #fill(title, ...parts) {
    byId("reason-body").replaceChildren(element("h2", {}, title), ...parts.filter(Boolean));
  }

  #excuse(trouble) {
    const retry = !trouble.conflict && this.#retry(trouble);
    this.#fill(`No reason for ${place(this.#cell)}`, line(sentence(trouble.message)), retry);
  }

  #describe(why) {
    // The text opens with the verdict, which the heading gives already.
    const paragraph = line(unbroken(why.text.replace(/^\(\d+, \d+\) is [a-z ]+\. /, "")));
    const parts = why.steps.length ? this.#steps(why) : [paragraph];
    if (why.steps_note) parts.push(line(why.steps_note, "muted"));
    if (why.verdict === "undecided") {
      parts.push(this.#layouts(why), line("Choose one to see it whole. Dashed cells differ between the two.", "muted"));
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
    return [...walk(steps, show), ...(supposes ? [line("Dashed cells hold only while we suppose.", "muted")] : [])];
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
