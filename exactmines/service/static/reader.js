// Has the server read a text or a file. One that it cannot read stays in a dialog, to be mended or settled.

import { read } from "./api.js";
import { button, byId, element } from "./dom.js";
import { fromRows } from "./position.js";
import { sentence } from "./words.js";

const OPTIONS = ["symbols", "header", "format"];
const MOST_SHOWN_BYTES = 200_000;
const MEANINGS = { hidden: "hidden", zero: "a 0", border: "a border", mine: "a mine" };

/** A file's text, for the eye: the server gets the bytes, unless the user edits this. */
async function preview(file) {
  const bytes = new Uint8Array(await file.slice(0, MOST_SHOWN_BYTES).arrayBuffer());
  return new TextDecoder({ 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0]] ?? "utf-8").decode(bytes);
}

/** The options that a message proposes, each as [label, field, value]. */
function proposals(message) {
  const found = [...message.matchAll(/--symbols '?(\w+)=([^\s',]+)/g)].map(([, name, symbol]) => [
    `${symbol === "empty" ? "An empty cell" : `“${symbol}”`} is ${MEANINGS[name] ?? name}`,
    "symbols",
    `${byId("symbols").value} ${name}=${symbol}`.trim(),
  ]);
  if (message.includes("--no-header")) {
    found.push(["It is a size or ruler", "header", "true"], ["It is cells", "header", "false"]);
  }
  return found;
}

export class Reader {
  #load;
  #source = "";
  #latest = 0;

  /** `load` is given each position that was read. */
  constructor(load) {
    this.#load = load;
    byId("text").oninput = () => (this.#source = byId("text").value);
    byId("reader-cancel").onclick = () => byId("reader").close();
    byId("reader-form").onsubmit = (event) => {
      event.preventDefault();
      this.#submit();
    };
    byId("reread").onclick = () => this.open();
    byId("paste").onclick = () => {
      // A text that was refused is still to be mended. One that was read must not pass its options to the next.
      if (byId("trouble").hidden || byId("text").readOnly) this.#begin("", "");
      this.open();
      byId("text").select();
    };
  }

  open() {
    if (!byId("reader").open) byId("reader").showModal();
  }

  /** Read a new text or file. */
  async take(source) {
    this.#begin(source, typeof source === "string" ? source : await preview(source));
    await this.#submit();
  }

  #begin(source, text) {
    this.#source = source;
    for (const name of OPTIONS) byId(name).value = "";
    byId("trouble").hidden = true;
    byId("text").value = text;
    // An edit to the start of a long file would silently drop the rest.
    byId("text").readOnly = source instanceof Blob && source.size > MOST_SHOWN_BYTES;
  }

  async #submit() {
    const turn = ++this.#latest;
    try {
      const options = Object.fromEntries(OPTIONS.map((name) => [name, byId(name).value]));
      const { board, total_mines: total, notes } = await read(this.#source, options);
      if (turn === this.#latest) this.#accept(fromRows(board, total), notes);
    } catch (error) {
      if (turn === this.#latest) this.#refuse(error.message);
    }
  }

  #accept(position, notes) {
    byId("reader").close();
    byId("trouble").hidden = true;
    this.#load(position);
    byId("notes").replaceChildren(...notes.map((note) => element("li", {}, note)));
    byId("source").hidden = false;
  }

  #refuse(message) {
    const choices = proposals(message).map(([label, field, value]) =>
      button(label, () => {
        byId(field).value = value;
        this.#submit();
      }),
    );
    this.open();
    byId("trouble").hidden = false;
    // The buttons stand in for the advice on command-line options.
    byId("trouble-text").textContent = sentence(choices.length ? message.replace(/: pass --.*/, "") : message);
    byId("choices").replaceChildren(...choices);
    (choices[0] ?? byId("text")).focus();
  }
}
