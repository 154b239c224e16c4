// The game's card: the player's moves, the status line, the field, the gauges and the settings for playing alone.
// The server decides everything; this only asks and draws.

import { attempt, byId, dismiss, element, mention, updateText } from "../../static/dom.js";
import { storedJson } from "../../static/storage.js";
import { counted, isolated, place } from "../../static/words.js";
import { coolDown, DOUBLE_CLICK_MS, keepingFocus, onPress } from "./buttons.js";
import { accountsAreOn, askUntilAnswered, isDuelling, isLive, on, state } from "./connection.js";
import { showChances, showReview } from "./lesson.js";

// The cell that was chosen and awaits its answer. There is one at a time, as the next choice depends on that answer.
let pending = null;
// Clicks are ignored for a moment after pairing, since they were aimed at the game before.
let justPaired = false;

/** A solo game is asked for at its first click, so that the clock does not run while the player reads. */
function unstarted() {
  const rules = chosenRules;
  return { role: "solo", phase: "ready", rules, seconds_left: rules.seconds, clicks: [], mine: null, ending: null };
}

const isMyTurn = (game) => !game || game.phase === (game.role === "bomber" ? "placing" : "hunting");
const takesClicks = () => state.known && !justPaired;

/** Each request names the game that it is meant for, so that a late one cannot land in another. */
const inGame = (type, fields) => askUntilAnswered(type, { game_id: state.game?.id ?? null, ...fields });

async function play(cell) {
  if (state.game?.role === "bomber") return inGame("place", { cell });
  if (!state.game) {
    await inGame("solo", { rules: chosenRules });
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
  updateText("headline", headline);
  updateText("detail", detail);
  Object.assign(byId("leave"), { hidden: !game, className: isLive(game) ? "" : "primary" });
  byId("leave").textContent = leaveLabel(game);
  updateText("ranking", ranking(shown));
  byId("set-aside").hidden = !game?.set_aside;
  byId("game").dataset.phase = shown.phase;
  drawField(shown, { playable: isMyTurn(game), enabled: takesClicks(), pending });
  showGauges(shown);
  showChances(shown);
  showReview(shown);
}

const show = () => keepingFocus(draw, currentCell);

function showNewOpponent() {
  justPaired = true;
  coolDown(); // "New game" has just become "Give up"
  setTimeout(() => {
    justPaired = false;
    show();
  }, DOUBLE_CLICK_MS);
  show();
  byId("game").scrollIntoView({ block: "nearest" });
  if (document.activeElement !== byId("message")) currentCell().focus({ preventScroll: true });
}

async function chooseCell(cell) {
  if (!takesClicks() || !isMyTurn(state.game)) return;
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
}

onPress(byId("leave"), () => inGame(isLive(state.game) ? "give_up" : "leave"));

on("state", (before) => {
  if (!chosenRules) return;
  if (isDuelling(state) && state.game.id !== before.game?.id) showNewOpponent();
  else show();
});

// --- Where a game stands, in words: a headline and a line below it

function result({ role, ending, mine, gave_up: quitter }, opponent) {
  const where = mine ? `The mine was at ${place(mine)}.` : "";
  if (quitter) return [`${quitter === role ? "You" : opponent} gave up`, where];
  if (!ending) return ["The game was abandoned", "The mine was not placed in time."];
  const found = `found it in ${counted(ending.clicks, "click")}`;
  const outcome = ending.won ? found : `ran ${ending.outcome}`;
  return [`${role === "bomber" ? opponent : "You"} ${outcome}`, where];
}

function task({ role, phase, paused }, opponent) {
  if (paused) return ["Your solo game goes on", "Its clock starts again at your next click."];
  if (phase === "ready") return ["Find the mine", "Click a cell to start. The nearer, the stronger the signal."];
  if (role === "solo") return ["Find the mine", "The nearer your click, the stronger the signal."];
  if (role === "bomber") {
    return phase === "placing"
      ? ["Place the mine", `Choose the cell that ${opponent} must find.`]
      : [`${opponent} is hunting`, "Only you can see the mine."];
  }
  return phase === "placing"
    ? [`${opponent} is placing the mine`, "Your clock starts once it is hidden."]
    : ["Find the mine", `${opponent} hid it, and is watching.`];
}

/** Why a solo game is not among the high scores, if so. */
function ranking({ role, rules, ending }) {
  if (!accountsAreOn || role !== "solo") return "";
  const changed = inputs.some((input) => rules[input.name] !== Number(input.defaultValue));
  if (changed) return "This game is not ranked, since its settings are not the defaults.";
  return ending?.won && !state.name ? "To rank this win, log in or register before your next game." : "";
}

function status(game) {
  const opponent = isolated(game.opponent);
  if (game.phase === "over") return result(game, opponent);
  const [headline, detail] = task(game, opponent);
  return [headline, game.opponent && !game.opponent_online ? `${opponent} is offline, and may rejoin.` : detail];
}

// --- The field: a grid of buttons, of which one at a time is in the tab order

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const SHADES = 5;
const field = byId("field");
let rows = [];
let lastChosen;

/** The cell that is in the tab order. */
const currentCell = () => field.querySelector("[tabindex='0']");

function cellButton(row, col) {
  const cell = element("button", { tabIndex: row || col ? -1 : 0 });
  cell.onclick = ({ detail: clicksInARow }) => {
    // A double click would spend two clicks on one cell.
    if (clicksInARow < 2 || cell !== lastChosen) chooseCell([row, col]);
    lastChosen = cell;
  };
  cell.setAttribute("role", "gridcell");
  cell.onfocus = () => {
    currentCell().tabIndex = -1;
    cell.tabIndex = 0;
  };
  cell.onkeydown = (event) => {
    const arrow = ARROWS[event.key];
    if (!arrow) return;
    event.preventDefault();
    rows[row + arrow[0]]?.[col + arrow[1]]?.focus();
  };
  return cell;
}

function buildField({ width, height }) {
  rows = Array.from({ length: height }, (_, row) => Array.from({ length: width }, (_, col) => cellButton(row, col)));
  field.replaceChildren(...rows.map((cells) => element("div", {}, ...cells)));
  for (const row of field.children) row.setAttribute("role", "row");
  field.style.setProperty("--columns", width);
  field.style.setProperty("--rows", height);
}

/** It is `playable` on the player's turn, and `enabled` while it takes clicks at all. The `pending` cell is marked. */
function drawField({ rules, clicks, mine }, { playable, enabled, pending }) {
  if (rows.length !== rules.height || rows[0].length !== rules.width) buildField(rules);
  field.setAttribute("aria-readonly", !playable);
  field.setAttribute("aria-disabled", !enabled);
  const readings = new Map(clicks.map((click) => [place(click.cell), click]));
  const draw = (cell, name) => {
    const click = readings.get(name);
    const mined = mine && place(mine) === name;
    const shade = click && !mined && `shade-${Math.min(SHADES - 1, Math.floor((SHADES * click.signal) / rules.steps))}`;
    const sent = pending && place(pending) === name;
    const latest = click && click === clicks.at(-1);
    const classes = [shade, mined && "mine", click?.hit && "found", latest && "latest", sent && "pending"];
    cell.className = classes.filter(Boolean).join(" ");
    cell.textContent = shade ? click.signal : sent && !mined ? "…" : "";
    const content = mined ? ", the mine" : click ? `, signal ${click.signal}` : "";
    cell.setAttribute("aria-label", name + content + (sent ? ", waiting for the server" : ""));
  };
  rows.forEach((cells, row) => cells.forEach((cell, col) => draw(cell, place([row, col]))));
}

// --- The signal bar, the clicks left and the clock. The clock is only a display: the server keeps the real one.

const TICK_MS = 200;
const HURRY_SECONDS = 10;
let ticking;

function showSignal(signal, steps) {
  byId("signal").textContent = `${signal ?? "–"} of ${steps}`;
  const step = (_, index) => element("i", { className: index < signal ? "lit" : "" });
  byId("bar").replaceChildren(...Array.from({ length: steps }, step));
}

function showClock({ phase, paused, seconds_left: seconds, received }) {
  clearInterval(ticking);
  const timed = phase !== "over" && seconds !== null;
  const running = timed && phase !== "ready" && !paused;
  const tick = () => {
    const left = Math.max(0, Math.ceil(seconds - (running ? performance.now() - received : 0) / 1000));
    byId("clock").textContent = timed ? left : "–";
    byId("clock").classList.toggle("hurry", running && left <= HURRY_SECONDS);
  };
  tick();
  if (running) ticking = setInterval(tick, TICK_MS);
}

function showGauges(game) {
  showSignal(game.clicks.at(-1)?.signal, game.rules.steps);
  byId("clicks-left").textContent = game.rules.clicks - game.clicks.length;
  showClock(game);
}

// --- The settings for playing alone: those of the solo game on show, or else of the next

const soloRules = storedJson("sessionStorage", "exactmines-hunt-rules");
const form = byId("rules");
const inputs = [...form.querySelectorAll("input")];
// The last settings that were valid, or null before the server has named the defaults.
let chosenRules = null;
let shownGame;
let dismissedGame; // it stays on show until the server answers

const readForm = (property) => Object.fromEntries(inputs.map((input) => [input.name, Number(input[property])]));

function keepRules(next) {
  chosenRules = next;
  soloRules.set(next);
}

function fillForm() {
  for (const input of inputs) input.value = chosenRules[input.name];
}

function settingsAreValid() {
  byId("settings").open ||= !form.checkValidity();
  return form.reportValidity();
}

function showSettings(game) {
  const solo = game?.role === "solo";
  if (solo && game.id !== shownGame) {
    keepRules(game.rules);
    fillForm();
  }
  shownGame = game?.id;
  for (const control of form.elements) control.disabled = solo ? isLive(game) : Boolean(game);
}

/** The form is enabled only when there is no game, or a solo game is over. That game is then dismissed. */
function changeSettings(next) {
  keepRules(next);
  if (!state.game) show();
  else if (state.game.id !== dismissedGame) attempt(() => inGame("leave"));
  dismissedGame = state.game?.id;
}

form.onchange = () => form.reportValidity() && changeSettings(readForm("value"));
form.onreset = () => changeSettings(readForm("defaultValue"));

on("hello", ({ rules: defaults, limits }) => {
  for (const input of inputs) {
    input.defaultValue = defaults[input.name];
    input.max = limits[input.name] ?? limits.side;
  }
  if (chosenRules) return;
  chosenRules = soloRules.get() ?? defaults;
  fillForm();
});
