// The hunt's page starts here. On each connection it resumes the game and the login, and says what was lost meanwhile.

import { byId, warn } from "../../static/dom.js";
import { storedText } from "../../static/storage.js";
import { sentence } from "../../static/words.js";
import { checkPlaceInQueue, followLogin } from "./account.js";
import "./chat.js";
import { ask, connect, Dropped, isLive, markKnown, on, state } from "./connection.js";
import "./game.js";
import "./lesson.js";

const soloSecret = storedText("sessionStorage", "exactmines-hunt-solo");
const queuedAs = storedText("sessionStorage", "exactmines-hunt-queue");
// Whether the end of a login has been announced, which also explains a missing game.
let explained = false;

on("login ended", () => {
  explained = true;
});

on("hello", async () => {
  explained = false;
  const [secret, wasQueued] = [soloSecret.get(), queuedAs.get()];
  const wasPlaying = state.game ? isLive(state.game) : Boolean(secret);
  // A guest's game comes first, so that the login takes it along. An account's game comes with the login.
  const [rejoined, resumed] = await Promise.allSettled([secret && ask("rejoin", { secret }), followLogin()]);
  if ([rejoined, resumed].some(({ reason }) => reason instanceof Dropped)) return;
  markKnown();
  if (explained) return;
  if (resumed.reason) warn(resumed.reason.message);
  else if (wasPlaying && !state.game) warn("The server no longer has your last game.");
  else if (wasQueued) checkPlaceInQueue();
});

on("state", () => {
  if (!state.known) return;
  soloSecret.set(state.game?.rejoin ?? null);
  queuedAs.set(state.queued);
});

// A refusal with an id goes to whoever asked.
on("error", ({ request_id: id, message }) => id || warn(sentence(message)));

// --- The banner that says when the server is slow or out of reach

const SLOW_MS = 1000;
let timer = null;

on("unanswered", ({ count }) => {
  if (count) {
    timer ??= setTimeout(() => (byId("slow").hidden = !byId("offline").hidden), SLOW_MS);
  } else {
    clearTimeout(timer);
    timer = null;
    byId("slow").hidden = true;
  }
});

on("dropped", () => {
  byId("offline").hidden = false;
});

on("state", () => {
  if (!state.known) return;
  byId("offline").hidden = true;
  // Only the first time: an inert page would lose the focus, and whatever is typed next.
  document.querySelector("main").inert = false;
});

connect();
