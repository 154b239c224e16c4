// What the server has told this tab. Each change is a "state" event, which carries the state before it.

import { emit, on } from "./socket.js";

const GUEST = { name: null, queued: null, game: null, chat: null };

/** Until it is `known`, on each new connection, this is the last state that was. It is for show, and not to act on. */
export let state = { ...GUEST, known: false };
let told = GUEST;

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

/** The server has answered all that a new connection asks, so what it told is the whole truth. */
export const settle = () => publish({ ...told, known: true });

/** Take the account off the screen, without waiting for the server. */
export function forgetAccount() {
  told = GUEST;
  publish({ ...GUEST, known: state.known });
}

on("dropped", () => {
  told = GUEST;
  publish({ ...state, known: false });
});

// A game always follows, and is published with it.
on("account", ({ name }) => {
  told = { ...GUEST, name };
});

on("queued", ({ role }) => learn({ queued: role }));

on("game", ({ game }) => {
  const chat = game?.opponent === told.chat?.partner ? told.chat : null;
  learn({ game: game && { ...game, received: performance.now() }, chat });
});

on("chat", ({ with: partner, messages }) => learn({ chat: { partner, messages } }));

// One that comes before the history is part of it.
on("said", (message) => told.chat && learn({ chat: { ...told.chat, messages: [...told.chat.messages, message] } }));
