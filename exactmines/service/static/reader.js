// Reading a board from a text or a file, which the server does. What it refuses opens in a dialog, where the user can
// correct it or choose how it is read.
//
// A draft is what is sent: { source, text, options }. `source` is a text or a file, and a picture's `text` is null.
// A position keeps how it was read as `reading`: { draft, boards, index }, so that the two are undone together.
// A picture's reading also has its `image`. If the board came out cut off and was read again with a total, the reading
// has that total as `triedTotal`, and the new board as `whole`, unless the server refused.

import { pause, read } from "./api.js";
import { attempt, button, byId, element, paragraph, typingInField } from "./dom.js";
import { fromRows, painted } from "./position.js";
import { awaitsWholeBoard, keptTotal, latticeSize, offerTotal, withCorrections } from "./screenshot.js";
import { Banner, retryLabel, Slot, stillWaiting } from "./waiting.js";
import { counted, sentence } from "./words.js";

const TYPING_S = 0.3;

function boardLabel({ board, total_mines: total }, index) {
  return `Board ${index + 1}: ${board[0].length}×${board.length}, ${total === null ? "no total" : counted(total, "mine")}`;
}

function positionOf(reading, record = reading.boards[reading.index]) {
  const { board, total_mines: total, known_mines: known = [], lattice, unsure, notes } = record;
  const position = painted(fromRows(board, total), known, "M");
  const cutOff = lattice && (board.length > lattice.rows || board[0].length > lattice.columns);
  const shot = lattice && { lattice, unsure, cutOff, asRead: { rows: position.rows, unsure, notes } };
  return { ...position, trustFlags: Boolean(reading.draft.trustFlags), reading, shot };
}

/** `position` with another total. A board that is whole only thanks to a total is cut off again without one. */
export function withTotal(position, total) {
  const { reading, shot } = position;
  if (!reading?.whole || shot.cutOff === (total === null)) return { ...position, total };
  const other = positionOf(reading, total === null ? reading.boards[0] : reading.whole);
  return { ...withCorrections(other, position), total, typed: position.typed, trustFlags: position.trustFlags };
}

/** A position whose picture came out cut off, read again with its total. */
async function triedAsWhole(position, signal) {
  const { reading, total } = position;
  const { source, options } = withOption(reading.draft, "mines", total);
  const whole = await read(source, options, signal).catch(() => null);
  return withTotal({ ...position, reading: { ...reading, whole, triedTotal: total } }, total);
}

/** The draft that a position was read from, with what the user has set on the page since. */
function draftOf({ reading: { draft, boards, index }, total, trustFlags }) {
  const again = { ...draft, trustFlags, index };
  if (total === boards[index].total_mines) return again;
  return total === null ? withOption(again, "no_total", true) : withOption(again, "mines", total);
}

export function showReading({ reading, shot }) {
  byId("source").hidden = !reading;
  if (!reading) return;
  const { boards, index } = reading;
  const { notes } = shot?.asRead ?? boards[index];
  byId("notes").replaceChildren(...notes.map((note) => element("li", {}, note)));
  byId("reread").hidden = Boolean(shot && !reading.image);
  byId("several").hidden = boards.length === 1;
  byId("several-text").textContent = `This text holds ${boards.length} boards. Show`;
  byId("which").replaceChildren(...boards.map((board, at) => element("option", {}, boardLabel(board, at))));
  byId("which").selectedIndex = index;
}

export class Reader {
  slot = new Slot((state) => this.#show(state));
  #wholeSlot = new Slot(({ reply }) => reply && this.#editor.amend(reply));
  #banner = new Banner(() => this.slot.clear());
  #dialog = new DraftDialog({
    read: (draft) => this.#read(draft),
    edited: (draft) => this.#edited(draft),
    cancelled: () => this.slot.clear(),
  });
  #editor;
  #asked; // the draft that was last sent
  #typedBefore; // the position's `typed` at that time
  #refused = null; // { draft, error }, until another is read

  /** The editor's `load` is given each position that was read, and its `position` gives the present one. */
  constructor(editor) {
    this.#editor = editor;
    const { load, position } = editor;
    byId("which").onchange = async ({ target }) => {
      await attempt(() => load(positionOf({ ...position().reading, index: target.selectedIndex })));
      target.focus(); // Loading moves the focus to the board, which would end a walk through the list by keys.
    };
    byId("reread").onclick = () => this.#open(draftOf(position()));
    byId("paste").onclick = () => {
      // A text that was refused opens again, to be corrected. Otherwise start afresh, with no old options.
      if (this.#refused && editable(this.#refused.draft)) this.#open(this.#refused.draft, this.#refused.error);
      else this.#open(newDraft(""));
      byId("text").select();
    };
  }

  /** Read a new text or file. */
  take(source) {
    this.#read(newDraft(source));
  }

  /** Call this when the position changes. A picture that came out cut off is read again once a total is typed. */
  follow() {
    const position = this.#editor.position();
    if (this.slot.state.waiting || !awaitsWholeBoard(position)) this.#wholeSlot.clear();
    else this.#wholeSlot.ask((signal) => pause(TYPING_S).then(() => triedAsWhole(position, signal)));
  }

  /** The `typed` of a total that was typed while the server was reading, if there is one. */
  get #typedSince() {
    const { typed } = this.#editor.position();
    return typed === this.#typedBefore ? null : typed;
  }

  #open(draft, error) {
    this.slot.clear();
    this.#dialog.open(draft, error);
  }

  /** Cancel a request that is under way, since it is for what the dialog held before the edit. */
  #edited(draft) {
    this.slot.clear();
    if (this.#refused && !byId("trouble").hidden) this.#refused.draft = draft;
  }

  #read(given) {
    const draft = (this.#asked = { ...given });
    this.#typedBefore = this.#editor.position().typed;
    this.slot.ask(async (signal) => {
      if (draft.source instanceof Blob) draft.text = await textOf(draft.source);
      // Whoever types digits just after pasting a picture means the total, and not two cells of the board.
      offerTotal({ takeFocus: draft.text === null });
      if (draft.text === null) return this.#readPicture(draft, signal);
      const reply = await read(draft.source, draft.options, signal);
      const boards = reply.boards ?? [reply];
      return positionOf({ draft, boards, index: draft.index < boards.length ? draft.index : 0 });
    });
  }

  async #readPicture(asked, signal) {
    const draft = withOption(asked, "mines", ""); // With a total, the server would not tell the picture's own.
    const record = await read(draft.source, draft.options, signal);
    // Only now, when the server has found it to be within the limit on pixels.
    const image = await createImageBitmap(draft.source);
    const old = this.#editor.position();
    let next = positionOf({ draft, boards: [record], index: 0, image });
    if (old.reading?.draft.source === draft.source) next = withCorrections(next, old);
    const kept = keptTotal(old, record.lattice, asked.options);
    if (kept?.size !== latticeSize(record.lattice)) return { ...next, typed: kept };
    next = { ...next, total: kept.total, typed: { total: kept.total } };
    if (next.shot.cutOff) next = await triedAsWhole(next, signal);
    // A total counts unseen cells too, so it would make false deductions on a board that is still cut off.
    return next.shot.cutOff ? { ...next, total: null, typed: kept } : next;
  }

  #show({ waiting, reply, error, dropped }) {
    const draft = this.#asked;
    const what = draft?.source instanceof Blob ? "file" : "text";
    this.#banner.hide();
    this.#dialog.stopWaiting();
    if (waiting) {
      const text = `Reading your ${what}…`;
      if (this.#dialog.isOpen) this.#dialog.wait(draft, text);
      else this.#banner.wait(text);
    } else if (dropped) {
      const why = `Your ${what} was not read, as you have changed the board since.`;
      this.#banner.offer(why, "Read it now", () => this.#read(draft));
    } else if (error) {
      this.#refused = { draft, error };
      this.#dialog.open(draft, error);
    } else if (reply) {
      this.#refused = null;
      this.#dialog.close();
      this.#load(reply);
    }
    this.follow();
  }

  #load(position) {
    const typed = this.#typedSince;
    this.#editor.load(typed ? { ...withTotal(position, typed.total), typed } : position);
    // A total that is half typed must not be selected, or its next digit would replace it.
    if (!typed) offerTotal({ takeFocus: Boolean(position.shot) });
  }
}

// --- Drafts, and the dialog that edits them

// Each option has a field of the same id, in which an empty value leaves the matter to the server.
const OPTIONS = ["symbols", "header", "split", "format", "mines", "no_total", "cut_off", "grid", "box"];
const MOST_SHOWN_BYTES = 200_000;

const newDraft = (source) => ({ source, text: source instanceof Blob ? "" : source, options: {} });

/** A long file is not editable: the dialog shows only its start, so an edit would silently drop the rest. */
const editable = ({ source, text }) => text !== null && !(source.size > MOST_SHOWN_BYTES);

/** A file's text, for display only: the server gets the bytes, unless the user edits this. Null for a picture. */
async function textOf(file) {
  const bytes = new Uint8Array(await file.slice(0, MOST_SHOWN_BYTES).arrayBuffer());
  const start = String.fromCharCode(...bytes.slice(0, 12));
  if (/^(\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF.{4}WEBP|BM.{4}\0{4})/s.test(start)) return null;
  return new TextDecoder({ 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0]] ?? "utf-8").decode(bytes);
}

function withOption(draft, name, value) {
  // A total and no total exclude each other.
  const rival = value !== "" && { mines: { no_total: "" }, no_total: { mines: "" } }[name];
  return { ...draft, options: { ...draft.options, ...rival, [name]: String(value) } };
}

class DraftDialog {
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
    byId("reader-wait").replaceChildren(paragraph(text), stillWaiting());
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
    // With buttons, only the cause is shown, since they replace the advice in the message.
    byId("trouble-text").textContent = sentence(cause ? `${cause}:` : message);
    byId("choices").replaceChildren(...buttons);
    (buttons[0] ?? byId("text")).focus();
  }
}

// --- Pasting, dropping and choosing a file

/** A spreadsheet offers both text and a picture of the cells, so text comes first, unless it only names the file. */
function textOrFile(transfer) {
  const [text, file] = [transfer.getData("text/plain"), transfer.files[0]];
  return !text || (file?.name && text.trim().endsWith(file.name)) ? file : text;
}

function belongsToField({ target }, source) {
  if (source instanceof Blob) return false;
  // Firefox aims a paste at the last selection, which may lie in a dialog that has closed since.
  return target.closest?.("dialog[open]") || (typingInField() && /^\s*\d*\s*$/.test(source));
}

export function watchIntake(take) {
  document.addEventListener("paste", (event) => {
    const source = textOrFile(event.clipboardData);
    if (!source || belongsToField(event, source)) return;
    event.preventDefault();
    take(source);
  });

  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  document.addEventListener("dragleave", ({ relatedTarget }) => {
    if (!relatedTarget) document.body.classList.remove("dropping");
  });
  document.addEventListener("drop", (event) => {
    document.body.classList.remove("dropping");
    if (event.target.closest("dialog") && !event.dataTransfer.files.length) return;
    event.preventDefault();
    // A file manager offers the file's path as text.
    const source = event.dataTransfer.files[0] ?? textOrFile(event.dataTransfer);
    if (source) take(source);
  });

  byId("open").onclick = () => byId("file").click();
  byId("file").onchange = ({ target }) => {
    if (target.files.length) take(target.files[0]);
    target.value = ""; // Otherwise choosing the same file again would fire no event.
  };
}
