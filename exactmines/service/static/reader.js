// Has the server read a text or a file. One that it cannot read stays in a dialog, to be mended or settled.
// A position carries how it was read as `reading`: { draft, boards, index }, so that the two are undone together.
// A picture's reading also has its `image`. If it came out cut off and was read again with a total, it has that total as
// `triedTotal`, and the board that came of it as `whole`, unless the server refused.

import { pause, read } from "./api.js";
import { byId, element } from "./dom.js";
import { DraftDialog, editable, newDraft, textOf, withOption } from "./draft.js";
import { attempt } from "./notice.js";
import { fromRows, painted } from "./position.js";
import { awaitsWholeBoard, withCorrections } from "./screenshot.js";
import { Slot } from "./slot.js";
import { keptTotal, latticeSize, offerTotal } from "./total.js";
import { Banner } from "./waiting.js";
import { counted } from "./words.js";

const TYPING_S = 0.3;

function describe({ board, total_mines: total }, index) {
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
  const notes = (shot?.asRead ?? boards[index]).notes.map((note) => note.replace("with --mines", "under “Total mines”"));
  byId("notes").replaceChildren(...notes.map((note) => element("li", {}, note)));
  byId("reread").hidden = Boolean(shot && !reading.image);
  byId("several").hidden = boards.length === 1;
  byId("several-text").textContent = `This text holds ${boards.length} boards. Show`;
  byId("which").replaceChildren(...boards.map((board, at) => element("option", {}, describe(board, at))));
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
      // A text that was refused is still to be mended. One that was read must not pass its options to the next.
      if (this.#refused && editable(this.#refused.draft)) this.#open(this.#refused.draft, this.#refused.error);
      else this.#open(newDraft(""));
      byId("text").select();
    };
  }

  /** Read a new text or file. */
  take(source) {
    this.#read(newDraft(source));
  }

  /** Keep up with the position: a picture that came out cut off is read again once a total is typed. */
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

  /** A reply on its way is for what the dialog held before. */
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
