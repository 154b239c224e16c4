// The dialog in which a text or a picture is mended, and told how to be read.
// What it holds is a draft: { source, text, options }. `source` is a text or a file, and a picture's `text` is null.

import { button, byId, element } from "./dom.js";
import { retryLabel } from "./retry.js";
import { stillWaiting } from "./waiting.js";
import { sentence } from "./words.js";

// Each option has a field of the same id, in which an empty value leaves the matter to the server.
const OPTIONS = ["symbols", "header", "split", "format", "mines", "no_total", "cut_off", "grid", "box"];
const MOST_SHOWN_BYTES = 200_000;

export const newDraft = (source) => ({ source, text: source instanceof Blob ? "" : source, options: {} });

/** An edit to the start of a long file would silently drop the rest. */
export const editable = ({ source, text }) => text !== null && !(source.size > MOST_SHOWN_BYTES);

/** A file's text, for the eye: the server gets the bytes, unless the user edits this. Null for a picture. */
export async function textOf(file) {
  const bytes = new Uint8Array(await file.slice(0, MOST_SHOWN_BYTES).arrayBuffer());
  const start = String.fromCharCode(...bytes.slice(0, 12));
  if (/^(\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF.{4}WEBP|BM.{4}\0{4})/s.test(start)) return null;
  return new TextDecoder({ 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0]] ?? "utf-8").decode(bytes);
}

export function withOption(draft, name, value) {
  // A total and no total exclude each other.
  const rival = value !== "" && { mines: { no_total: "" }, no_total: { mines: "" } }[name];
  return { ...draft, options: { ...draft.options, ...rival, [name]: String(value) } };
}

export class DraftDialog {
  #draft;
  #read;

  /** `read` is given the draft when it is to be read, and `edited` after each change to it. */
  constructor({ read, edited, cancelled }) {
    this.#read = read;
    byId("text").oninput = ({ target: { value } }) => {
      edited((this.#draft = { ...this.#draft, source: value, text: value }));
    };
    for (const name of OPTIONS) {
      byId(name).oninput = ({ target }) => {
        edited((this.#draft = withOption(this.#draft, name, target.value)));
        this.#showOptions(OPTIONS.filter((other) => other !== name));
      };
    }
    byId("reader").oncancel = cancelled;
    byId("reader-cancel").onclick = () => {
      this.close();
      cancelled();
    };
    byId("reader-form").onsubmit = (event) => {
      event.preventDefault();
      read(this.#draft);
    };
  }

  get isOpen() {
    return byId("reader").open;
  }

  /** Show `draft`, with the `failure` that reading it has met, if any. */
  open(draft, failure = null) {
    this.#draft = draft;
    byId("reader").classList.toggle("picture", draft.text === null);
    byId("text").value = draft.text ?? "";
    byId("text").readOnly = !editable(draft);
    this.#showOptions(OPTIONS);
    byId("trouble").hidden = !failure;
    if (!this.isOpen) byId("reader").showModal();
    if (failure) this.#showFailure(failure);
  }

  /** Show `draft`, with the `text` that says it is being read. */
  wait(draft, text) {
    this.open(draft);
    byId("reader-wait").replaceChildren(element("p", {}, text), stillWaiting());
    byId("reader-wait").scrollIntoView({ block: "nearest" });
  }

  stopWaiting() {
    byId("reader-wait").replaceChildren();
  }

  close() {
    byId("reader").close();
  }

  #showOptions(names) {
    for (const name of names) byId(name).value = this.#draft.options[name] ?? "";
  }

  #showFailure({ kind, message, cause, choices = [] }) {
    const buttons = choices.map(({ label, option, value }) =>
      button(label, () => this.#read(withOption(this.#draft, option, value))),
    );
    if (kind && kind !== "refused") buttons.push(button(retryLabel({ kind }), () => this.#read(this.#draft)));
    // The buttons stand in for the message's advice.
    byId("trouble-text").textContent = sentence(cause ? `${cause}:` : message);
    byId("choices").replaceChildren(...buttons);
    (buttons[0] ?? byId("text")).focus();
  }
}
