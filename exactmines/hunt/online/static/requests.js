// Requests and their answers. Each has an id, by which the server acknowledges it and counts it only once.

import { sentence } from "../../static/words.js";
import { emit, on, send } from "./socket.js";
import { state } from "./state.js";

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
export async function insist(type, fields = {}) {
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
