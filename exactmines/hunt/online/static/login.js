// The login, which all tabs of a browser share. Its end is a "login ended" event, with the reason.

import { attempt } from "../../static/notice.js";
import { login } from "./memory.js";
import { ask, Dropped, insist } from "./requests.js";
import { emit, on } from "./socket.js";
import { forgetAccount, state } from "./state.js";

let accountsAreOn = false;
// The token that this tab uses or has just presented, and the last that it saw expire.
let token = null;
let expired = null;

const storedToken = () => (accountsAreOn && login.get() !== expired ? login.get() : null);

function end(reason) {
  token = null;
  emit("login ended", { reason });
  forgetAccount();
}

function revoke(reason) {
  const ended = token;
  end(reason);
  if (ended) attempt(() => insist("logout", { end_token: ended }));
}

/** `how` is "login" or "register". */
export async function enter(how, name, password) {
  await ask(how, { name, password, keep_solo: true });
  login.set(token);
}

export function logOut() {
  login.set(null);
  revoke("logged out");
}

/** Make this connection agree with what the browser has stored. */
export async function followLogin() {
  const stored = storedToken();
  if (stored) await ask("resume", { token: (token = stored), keep_solo: true });
  else if (token) revoke("logged out elsewhere");
}

on("hello", ({ accounts }) => {
  accountsAreOn = accounts;
});

on("account", ({ name, token: given, reason }) => {
  if (name) {
    token = given;
  } else if (token && reason === "expired") {
    expired = token;
    // Open tabs hear of an expiry from the server. They would take the token's removal for a logout.
    if (!state.name && login.get() === token) login.set(null);
    end(reason);
  } else if (token) {
    end("logged out elsewhere");
  }
});

addEventListener("storage", () => {
  // The next connection follows the login by itself.
  const unlessDropped = (error) => error instanceof Dropped || Promise.reject(error);
  if (storedToken() !== token) attempt(() => followLogin().catch(unlessDropped));
});
