// The analysis page: holds the position and its answer, and joins the parts that edit and show them.

import { Analysis, BestGuess } from "./answer.js";
import { byId, dismiss, typingInField } from "./dom.js";
import { brush, showFields, watchControls, watchKeyboard, watchPointer } from "./editing.js";
import { awaitVerdict, Grid, showCulprit } from "./grid.js";
import { answerLooks, layoutLooks, stepLooks } from "./looks.js";
import { flagToggled, painted, samePosition, symbolAt, Timeline } from "./position.js";
import { Reader, showReading, watchIntake, withTotal } from "./reader.js";
import { Reason } from "./reason.js";
import { showScreenshot, showTotalNote } from "./screenshot.js";
import { firstPosition, keepInAddress, watchAddress, watchSharing } from "./sharing.js";
import { Slot } from "./waiting.js";

const timeline = new Timeline(await firstPosition(), () => grid.bookmark());
const grid = new Grid(byId("board"));
const reason = new Reason(draw);
const best = new BestGuess(draw);
const analysis = new Analysis(answered);

const position = () => timeline.present;
const options = () => ({ probabilities: byId("chances").checked });
const analyse = () => analysis.request(position(), options());

function draw() {
  const { why, layout, step } = reason.shown;
  if (step) grid.show(stepLooks(step));
  else grid.show(layout ? layoutLooks(why, layout) : answerLooks(position(), analysis.answer, why, best.found));
}

/** `state` is that of the answer's slot. */
function answered(state) {
  grid.root.ariaBusy = state.waiting;
  best.follow(position(), state);
  draw();
  showTotalNote(position(), state.reply?.conflict);
  showCulprit(state.reply ?? {});
}

function refresh() {
  showFields(position());
  showScreenshot(editor);
  showReading(position());
  byId("undo").disabled = !timeline.canUndo;
  byId("redo").disabled = !timeline.canRedo;
  analyse();
  reader.follow();
}

/** Make a move on the timeline, and update the page. Every request is cancelled, except that of the slot `kept`. */
function travel(move, kept) {
  const before = position();
  move();
  if (position() === before) return;
  keepInAddress(position());
  Slot.outdateAll({ except: kept });
  dismiss();
  refresh();
}

/** Undo or redo, and put the cursor back where it was then. */
function revisit(step) {
  let bookmark;
  travel(() => (bookmark = step()));
  if (bookmark) grid.returnTo(bookmark);
}

function change(next, gesture) {
  const same = samePosition(next, position()) && next.reading === position().reading;
  if (!same) travel(() => timeline.record(next, gesture));
}

/** A total that is typed while a board is being read is meant for that board, so the reading goes on. */
function typeTotal(total, gesture) {
  const next = { ...withTotal(position(), total), typed: total === null ? null : { total } };
  travel(() => timeline.record(next, gesture), reader.slot);
}

/** Put another board in place of this one, ready to be typed over. */
function load(next) {
  keepInAddress(next); // Even if the position is the same, since the error of a bad link may be covering it.
  change(next);
  grid.moveTo([0, 0]);
  if (!typingInField()) grid.root.focus({ preventScroll: true });
  grid.revealCursor();
  awaitVerdict();
}

const closeReason = () => reason.close();

function explain(cell) {
  const askable = position().trustFlags ? "?" : "?F";
  if (askable.includes(symbolAt(position(), cell))) reason.open(position(), cell);
  else closeReason();
}

const editor = {
  position,
  brush,
  change,
  load,
  typeTotal,
  explain,
  closeReason,
  paint: (cells, symbol, gesture) => change(painted(position(), cells, symbol), gesture),
  // Each key is a step to undo, even if it changes no cell. Otherwise Ctrl-Z would take back the key before it.
  type: (cell, symbol) => travel(() => timeline.record(painted(position(), [cell], symbol))),
  toggleFlag: (cell) => change(flagToggled(position(), cell)),
  amend: (next) => travel(() => timeline.amend(next)),
  retract: (gesture) => travel(() => timeline.retract(gesture)),
  undo: () => revisit(() => timeline.undo()),
  redo: () => revisit(() => timeline.redo()),
};

const reader = new Reader(editor);
watchControls(grid, editor);
watchPointer(grid, editor);
watchKeyboard(grid, editor);
watchIntake((source) => reader.take(source));
watchSharing(position, options);
byId("chances").onchange = analyse;
refresh();
watchAddress(editor);
