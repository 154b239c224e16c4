// The connection to the hunt's server: the WebSocket, the state that the server reports, and requests.
// The other modules listen with `on`, read `state`, and send with `ask` or `askUntilAnswered`.

import { sentence } from "../../static/words.js";

// --- The WebSocket, which reconnects by itself. Messages are told apart by their `type`.

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 4000;
// Three of the server's pings. The browser itself may take many minutes to notice a dead connection.
const SILENT_MS = 6000;
const events = new EventTarget();
let socket;
let watchdog;
let pause = FIRST_PAUSE_MS;

/** Listen to the server's messages of a type, or to the page's own events, such as "dropped". */
export const on = (type, listener) => events.addEventListener(type, ({ detail }) => listener(detail));
export const emit = (type, detail = {}) => events.dispatchEvent(new CustomEvent(type, { detail }));

/** False if there is no connection to send it on. */
export function send(type, fields = {}) {
  const open = socket.readyState === WebSocket.OPEN;
  if (open) socket.send(JSON.stringify({ type, ...fields }));
  return open;
}

function reconnect() {
  clearTimeout(watchdog);
  socket.onmessage = socket.onclose = null;
  socket.close();
  emit("dropped");
  setTimeout(connect, pause);
  pause = Math.min(2 * pause, LONGEST_PAUSE_MS);
}

function expectMessage() {
  clearTimeout(watchdog);
  // Each failed try allows more time, in case the network is merely slow.
  watchdog = setTimeout(reconnect, SILENT_MS + 2 * (pause - FIRST_PAUSE_MS));
}

export function connect() {
  socket = new WebSocket(new URL("../ws", import.meta.url).href.replace(/^http/, "ws"));
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    if (message.type === "hello") pause = FIRST_PAUSE_MS;
    expectMessage();
    emit(message.type, message);
  };
  socket.onclose = reconnect;
  expectMessage();
}

on("ping", () => send("pong"));

// --- What the server has told this tab. Each change is a "state" event, which carries the state before it.

const GUEST = { name: null, queued: null, game: null, chat: null };

/** While `known` is false, the page is reconnecting. The state is then the old one: draw it, but do not act on it. */
export let state = { ...GUEST, known: false };
let told = GUEST;
/** Whether the server was started with --data. */
export let accountsAreOn = false;

export const isLive = (game) => Boolean(game) && game.phase !== "over";
export const isDuelling = ({ game }) => isLive(game) && Boolean(game.opponent);

function publish(next) {
  const before = state;
  state = next;
  emit("state", before);
}

function learn(news) {
  told = { ...told, ...news };
  if (state.known) publish({ ...told, known: true });
}

/** Call this once a new connection has resumed its login and its game. The state is then complete. */
export const markKnown = () => publish({ ...told, known: true });

/** Take the account off the screen, without waiting for the server. */
export function forgetAccount() {
  told = GUEST;
  publish({ ...GUEST, known: state.known });
}

on("hello", ({ accounts }) => {
  accountsAreOn = accounts;
});

on("dropped", () => {
  told = GUEST;
  publish({ ...state, known: false });
});

// A "game" message always follows, and both are published together.
on("account", ({ name }) => {
  told = { ...GUEST, name };
});

on("queued", ({ role }) => learn({ queued: role }));

on("game", ({ game }) => {
  const chat = game?.opponent === told.chat?.partner ? told.chat : null;
  learn({ game: game && { ...game, received: performance.now() }, chat });
});

on("chat", ({ with: partner, messages }) => learn({ chat: { partner, messages } }));

// A message that comes before the history is ignored, since the history will include it.
on("said", (message) => told.chat && learn({ chat: { ...told.chat, messages: [...told.chat.messages, message] } }));

// --- Requests. Each has an id, by which the server acknowledges it and counts it only once.

/** The connection dropped, and the request may or may not have arrived. */
export class Dropped extends Error {}

const unanswered = new Map();
let waitingForState = [];

// Not randomUUID, which a page has only over HTTPS.
export const newId = () => crypto.getRandomValues(new BigUint64Array(2)).join("-");

/** Send it on this connection alone. Rejects with the server's refusal, or with Dropped. */
export async function ask(type, fields = {}, id = newId()) {
  if (!send(type, { ...fields, request_id: id })) throw new Dropped();
  try {
    await new Promise((resolve, reject) => {
      unanswered.set(id, { resolve, reject });
      emit("unanswered", { count: unanswered.size });
    });
  } finally {
    unanswered.delete(id);
    emit("unanswered", { count: unanswered.size });
  }
}

/** Send it on each new connection until it is answered, or until the player is no longer who asked. */
export async function askUntilAnswered(type, fields = {}) {
  const [id, asker] = [newId(), state.name];
  while (state.name === asker) {
    try {
      return await ask(type, fields, id);
    } catch (error) {
      if (!(error instanceof Dropped)) throw error;
    }
    await new Promise((resolve) => waitingForState.push(resolve));
  }
}

on("done", ({ request_id: id }) => unanswered.get(id)?.resolve());

on("error", ({ request_id: id, message }) => unanswered.get(id)?.reject(new Error(sentence(message))));

on("dropped", () => {
  for (const { reject } of unanswered.values()) reject(new Dropped());
});

on("state", () => {
  if (!state.known) return;
  for (const resolve of waitingForState) resolve();
  waitingForState = [];
});
