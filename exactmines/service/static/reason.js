// Why one cell is what it is: the clues that force it, or two layouts that differ on it.

import { explain } from "./api.js";
import { byId, element } from "./dom.js";
import { layoutLooks } from "./looks.js";
import { walk } from "./steps.js";
import { place, sentence, unbroken } from "./words.js";

const VERDICTS = { safe: "is safe", mine: "is a mine", undecided: "can go either way" };
const LAYOUTS = { with_mine: "With a mine", without_mine: "Without" };
const EXCERPT = 7;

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

/** A step may lie outside the part of a large board that is on show. */
function reveal({ clues, safe, mines }) {
  for (const [row, col] of [...safe, ...mines, ...clues]) {
    byId(`cell-${row}-${col}`).scrollIntoView({ block: "nearest", inline: "nearest" });
  }
}

export class Reason {
  /** The server's explanation, the name of the layout that is to cover the board, and the step on show. Or null. */
  why = null;
  layout = null;
  step = null;
  #redraw;
  #run = new AbortController();

  constructor(redraw) {
    this.#redraw = redraw;
  }

  /** Close without redrawing the board. */
  forget() {
    this.#run.abort();
    this.why = this.layout = this.step = null;
    byId("reason").hidden = true;
  }

  async open(position, cell) {
    this.#run.abort();
    this.#run = new AbortController();
    const { signal } = this.#run;
    if (byId("reason").hidden) this.#fill(`Looking at ${place(cell)}…`);
    const why = await explain(position, cell, signal).catch(({ message }) => ({ message }));
    if (signal.aborted) return;
    this.why = why.verdict ? why : null;
    this.layout = this.step = null;
    if (this.why) this.#describe(why);
    else if (why.steps?.length) this.#fill("Why this board is impossible", ...this.#steps(why));
    else this.#fill(`No reason for ${place(cell)}`, line(sentence(why.message)));
    this.#redraw();
    // On a phone there may be no room for both, and then the cell comes first.
    byId("reason").scrollIntoView({ block: "nearest" });
    byId("board").querySelector(".asked")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  #fill(title, ...parts) {
    byId("reason").hidden = false;
    byId("reason-body").replaceChildren(element("h2", {}, title), ...parts);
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
      this.step = index === null ? null : { board, cell, steps, index };
      this.#redraw();
      if (this.step) reveal(steps[index]);
    };
    const supposes = steps.some((step) => step.kind === "suppose");
    return [...walk(steps, show), ...(supposes ? [line("Dashed cells hold only while we suppose.", "muted")] : [])];
  }

  #layouts(why) {
    const choose = (name) => {
      this.layout = this.layout === name ? null : name;
      for (const button of buttons) button.ariaPressed = button.name === this.layout;
      this.#redraw();
    };
    const buttons = Object.entries(LAYOUTS).map(([name, title]) => {
      const properties = { name, ariaPressed: "false", onclick: () => choose(name) };
      return element("button", properties, title, ...excerpt(layoutLooks(why, name), why.cell));
    });
    return element("div", { className: "layouts" }, ...buttons);
  }
}
