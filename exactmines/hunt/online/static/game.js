// The game on show, and the player's moves. The server decides everything; this only asks and draws.

import { byId } from "../../static/dom.js";
import { dismiss, warn } from "../../static/notice.js";
import { showChances } from "./chances.js";
import { drawField, onChoice } from "./field.js";
import { showGauges } from "./gauges.js";
import { soloSecret } from "./memory.js";
import { showReview } from "./review.js";
import { chosenRules, lockSettings, onSettings, settingsAreValid } from "./settings.js";
import { on, send } from "./socket.js";
import { status } from "./status.js";

const LOST = "The server no longer has your last game.";
let game = null;
// A solo game is asked for at its first click, so that the clock does not run while the player reads.
let firstClick = null;
// Whether the connection dropped during a two-player game. A solo game learns its fate from `rejoin`.
let interrupted = false;

function unstarted() {
  const rules = chosenRules();
  return { role: "solo", phase: "ready", rules, seconds_left: rules.seconds, clicks: [], mine: null, ending: null };
}

/** The request that choosing a cell makes now, if any. */
function move() {
  if (!game) return "solo";
  if (game.role === "bomber") return game.phase === "placing" ? "place" : null;
  return game.phase === "hunting" ? "click" : null;
}

function show(next) {
  game = next;
  const shown = game ?? unstarted();
  const over = shown.phase === "over";
  [byId("headline").textContent, byId("detail").textContent] = status(shown);
  Object.assign(byId("leave"), {
    hidden: !game,
    className: over ? "primary" : "",
    textContent: !over ? "Give up" : shown.role === "solo" ? "New game" : "Leave",
  });
  byId("game").dataset.phase = shown.phase;
  lockSettings(Boolean(game) && !(over && game.role === "solo"));
  drawField(shown, Boolean(move()));
  showGauges(shown);
  showChances(shown);
  showReview(shown);
}

onChoice((cell) => {
  dismiss();
  if (game) {
    if (move()) send(move(), { cell });
  } else if (!firstClick && settingsAreValid()) {
    firstClick = cell;
    send("solo", { rules: chosenRules() });
  }
});

onSettings(() => (game ? send("leave") : show(null)));
byId("leave").onclick = () => send("leave");

on("hello", () => {
  firstClick = null;
  interrupted = Boolean(game?.opponent) && game.phase !== "over";
  show(null);
});

on("game", ({ game: next }) => {
  if (interrupted && !next) warn(LOST);
  interrupted = false;
  if (next || game) soloSecret.set(next?.rejoin ?? null);
  if (next?.opponent && next.id !== game?.id) byId("game").scrollIntoView({ block: "nearest" });
  if (firstClick && next?.role === "solo") send("click", { cell: firstClick });
  if (next) firstClick = null;
  show(next);
});

on("error", ({ request }) => {
  firstClick = null;
  if (request === "rejoin") {
    soloSecret.set(null);
    if (!game) warn(LOST);
  }
});
