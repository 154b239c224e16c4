// The game on show, and the player's moves. The server decides everything; this only asks and draws.

import { byId } from "../../static/dom.js";
import { attempt, dismiss, mention } from "../../static/notice.js";
import { place } from "../../static/words.js";
import { DOUBLE_CLICK_MS, keepingFocus, onPress } from "./buttons.js";
import { showChances } from "./chances.js";
import { currentCell, drawField, onChoice } from "./field.js";
import { showGauges } from "./gauges.js";
import { insist } from "./requests.js";
import { showReview } from "./review.js";
import { chosenRules, onSettings, settingsAreValid, showSettings } from "./settings.js";
import { on } from "./socket.js";
import { isDuelling, isLive, state } from "./state.js";
import { status } from "./status.js";

// The cell that was chosen and awaits its answer. There is one at a time, as the next choice depends on that answer.
let pending = null;
// A click just after pairing was aimed at the game before.
let justPaired = false;

/** A solo game is asked for at its first click, so that the clock does not run while the player reads. */
function unstarted() {
  const rules = chosenRules();
  return { role: "solo", phase: "ready", rules, seconds_left: rules.seconds, clicks: [], mine: null, ending: null };
}

const isMyTurn = (game) => !game || game.phase === (game.role === "bomber" ? "placing" : "hunting");
const isAwake = () => state.known && !justPaired;

/** Each request names the game that it is meant for, so that a late one cannot land in another. */
const inGame = (type, fields) => insist(type, { game_id: state.game?.id ?? null, ...fields });

async function play(cell) {
  if (state.game?.role === "bomber") return inGame("place", { cell });
  if (!state.game) {
    await inGame("solo", { rules: chosenRules(), keep_queue: true });
    if (state.game?.role !== "solo" || state.game.clicks.length) return;
  }
  await inGame("click", { cell, click_number: state.game.clicks.length + 1 });
}

function leaveLabel(game) {
  if (isLive(game)) return "Give up";
  if (game?.set_aside) return "Back to solo";
  return game?.opponent ? "Leave" : "New game";
}

function draw() {
  showSettings(state.game);
  const { game } = state;
  const shown = game ?? unstarted();
  const [headline, detail] = status(shown);
  // A screen reader reads these out whenever they are written.
  if (byId("headline").textContent !== headline) byId("headline").textContent = headline;
  if (byId("detail").textContent !== detail) byId("detail").textContent = detail;
  Object.assign(byId("leave"), { hidden: !game, className: isLive(game) ? "" : "primary" });
  byId("leave").textContent = leaveLabel(game);
  byId("set-aside").hidden = !game?.set_aside;
  byId("game").dataset.phase = shown.phase;
  drawField(shown, { playable: isMyTurn(game), awake: isAwake(), pending });
  showGauges(shown);
  showChances(shown);
  showReview(shown);
}

const show = () => keepingFocus(draw, currentCell);

function greetOpponent() {
  justPaired = true;
  setTimeout(() => {
    justPaired = false;
    show();
  }, DOUBLE_CLICK_MS);
  show();
  byId("game").scrollIntoView({ block: "nearest" });
  if (document.activeElement !== byId("message")) currentCell().focus({ preventScroll: true });
}

onChoice(async (cell) => {
  if (!isAwake() || !isMyTurn(state.game)) return;
  if (pending) {
    if (place(pending) !== place(cell)) mention(`One click at a time: ${place(pending)} has no answer yet.`);
    return;
  }
  if (!state.game && !settingsAreValid()) return;
  dismiss();
  pending = cell;
  show();
  await attempt(() => play(cell));
  pending = null;
  show();
});

// Settings are open to change only before a solo game, and after it.
onSettings(() => (state.game ? attempt(() => inGame("leave")) : show()));
onPress(byId("leave"), () => inGame(isLive(state.game) ? "give_up" : "leave"));

on("state", (before) => {
  if (!chosenRules()) return;
  if (isDuelling(state) && state.game.id !== before.game?.id) greetOpponent();
  else show();
});
