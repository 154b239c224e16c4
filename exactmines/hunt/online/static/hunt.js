// The page's start: on each connection, take up the game and the login again, and say what was lost meanwhile.

import { warn } from "../../static/notice.js";
import { sentence } from "../../static/words.js";
import "./account.js";
import "./chat.js";
import "./game.js";
import "./line.js";
import { followLogin } from "./login.js";
import { queuedAs, soloSecret } from "./memory.js";
import { checkPlaceInQueue } from "./queue.js";
import { ask, Dropped } from "./requests.js";
import "./scores.js";
import { connect, on } from "./socket.js";
import { isLive, settle, state } from "./state.js";

// Whether the end of a login has been announced, which accounts for a missing game as well.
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
  settle();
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

connect();
