// Has the server read a text or a file. One that it cannot read stays in a dialog, to be mended or settled.
// A position carries how it was read as `reading`: { draft, boards, index }, so that the two are undone together.

import { read } from "./api.js";
import { byId, element } from "./dom.js";
import { DraftDialog, editable, newDraft, textOf, withOption } from "./draft.js";
import { attempt } from "./notice.js";
import { fromRows, painted } from "./position.js";
import { Slot } from "./slot.js";
import { Banner } from "./waiting.js";
import { counted } from "./words.js";

function describe({ board, total_mines: total }, index) {
  return `Board ${index + 1}: ${board[0].length}×${board.length}, ${total === null ? "no total" : counted(total, "mine")}`;
}

function positionOf(reading) {
  const { draft, boards, index } = reading;
  const { board, total_mines: total, known_mines: known = [], image, lattice, unsure } = boards[index];
  const cutOff = lattice && (board.length > lattice.rows || board[0].length > lattice.columns);
  const shot = image && { image, lattice, unsure, cutOff };
  return { ...painted(fromRows(board, total), known, "M"), trustFlags: Boolean(draft.trustFlags), reading, shot };
}

/** The draft that a position was read from, with what the user has set on the page since. */
function draftOf({ reading: { draft, boards, index }, total, trustFlags }) {
  const again = { ...draft, trustFlags, index };
  if (total === boards[index].total_mines) return again;
  return total === null ? withOption(again, "no_total", true) : withOption(again, "mines", total);
}

export function showReading({ reading }) {
  byId("source").hidden = !reading;
  if (!reading) return;
  const { boards, index } = reading;
  const notes = boards[index].notes.map((note) => note.replace("with --mines", "under “Total mines”"));
  byId("notes").replaceChildren(...notes.map((note) => element("li", {}, note)));
  byId("several").hidden = boards.length === 1;
  byId("several-text").textContent = `This text holds ${boards.length} boards. Show`;
  byId("which").replaceChildren(...boards.map((board, at) => element("option", {}, describe(board, at))));
  byId("which").selectedIndex = index;
}

export class Reader {
  #slot = new Slot((state) => this.#show(state));
  #banner = new Banner(() => this.#slot.clear());
  #dialog = new DraftDialog({
    read: (draft) => this.#read(draft),
    edited: (draft) => this.#edited(draft),
    cancelled: () => this.#slot.clear(),
  });
  #load;
  #asked; // the draft that was last sent
  #refused = null; // { draft, error }, until another is read

  /** `load` is given each position that was read, and `position` gives the present one. */
  constructor({ load, position }) {
    this.#load = load;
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

  #open(draft, error) {
    this.#slot.clear();
    this.#dialog.open(draft, error);
  }

  /** A reply on its way is for what the dialog held before. */
  #edited(draft) {
    this.#slot.clear();
    if (this.#refused && !byId("trouble").hidden) this.#refused.draft = draft;
  }

  #read(given) {
    const draft = (this.#asked = { ...given });
    this.#slot.ask(async (signal) => {
      if (draft.source instanceof Blob) draft.text = await textOf(draft.source);
      const reply = await read(draft.source, draft.options, signal);
      // Only now, when the server has found it to be within the limit on pixels.
      if (reply.lattice) reply.image = await createImageBitmap(draft.source);
      const boards = reply.boards ?? [reply];
      return positionOf({ draft, boards, index: draft.index < boards.length ? draft.index : 0 });
    });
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
  }
}
