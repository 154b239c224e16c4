// The card "Two players": logging in and out, and waiting for an opponent.

import { attempt, byId, dismiss, updateText, warn } from "../../static/dom.js";
import { storedJson, storedText } from "../../static/storage.js";
import { keepingFocus, onPress } from "./buttons.js";
import {
  accountsAreOn,
  ask,
  askUntilAnswered,
  Dropped,
  emit,
  forgetAccount,
  isDuelling,
  isLive,
  on,
  state,
} from "./connection.js";

// --- The login, which all tabs of a browser share. When it ends, a "login ended" event gives the reason.

const storedLogin = storedText("localStorage", "exactmines-hunt-login");
// The token that this tab uses or has just presented, and the last that it saw expire.
let token = null;
let expired = null;

const usableToken = () => (accountsAreOn && storedLogin.get() !== expired ? storedLogin.get() : null);

function endLogin(reason) {
  token = null;
  emit("login ended", { reason });
  forgetAccount();
}

// Tokens that the server has yet to end. They are stored, since the tab may close before the logout gets through.
const endingLogins = storedJson("localStorage", "exactmines-hunt-ending");
const ending = () => endingLogins.get() ?? [];
const unlessDropped = (error) => error instanceof Dropped || Promise.reject(error);

async function sendLogouts() {
  for (const ended of ending()) {
    await ask("logout", { end_token: ended });
    endingLogins.set(ending().filter((other) => other !== ended));
  }
}

function revoke(reason) {
  if (token) endingLogins.set([...new Set([...ending(), token])]);
  endLogin(reason);
  attempt(() => sendLogouts().catch(unlessDropped));
}

on("hello", () => attempt(() => sendLogouts().catch(unlessDropped)));

/** `how` is "login" or "register". */
async function enter(how, name, password) {
  await ask(how, { name, password });
  storedLogin.set(token);
}

function logOut() {
  storedLogin.set(null);
  revoke("logged out");
}

/** Make this connection agree with what the browser has stored. */
export async function followLogin() {
  const stored = usableToken();
  if (stored) await ask("resume", { token: (token = stored) });
  else if (token) revoke("logged out elsewhere");
}

on("account", ({ name, token: given, reason }) => {
  if (name) {
    token = given;
  } else if (token && reason === "expired") {
    expired = token;
    // Open tabs hear of an expiry from the server. They would take the token's removal for a logout.
    if (!state.name && storedLogin.get() === token) storedLogin.set(null);
    endLogin(reason);
  } else if (token) {
    endLogin("logged out elsewhere");
  }
});

addEventListener("storage", () => {
  // The next connection follows the login by itself.
  if (usableToken() !== token) attempt(() => followLogin().catch(unlessDropped));
});

// --- The form for logging in, and the message for a login that has ended

const UNANSWERED = {
  login: "The connection dropped before the server answered. Log in again.",
  register: "The connection dropped before the server answered. If the name is now taken, it is yours: log in.",
};
let expiredInGame = false;

function showRefusal(message) {
  byId("refusal").hidden = !message;
  byId("refusal").textContent = message;
}

async function signIn(how) {
  showRefusal("");
  try {
    await enter(how, byId("name").value.trim(), byId("password").value);
  } catch (error) {
    showRefusal(error instanceof Dropped ? UNANSWERED[how] : error.message);
  }
}

function showAccount() {
  byId("sign-in").hidden = !accountsAreOn || Boolean(state.name);
  byId("lobby").hidden = !state.name;
  byId("me").textContent = state.name;
}

function expiryNotice() {
  if (!isLive(state.game)) return "Your login has expired. Log in again.";
  return `Your login has expired. Log in again to return to your game${state.game.paused ? "" : ": its clock runs on"}.`;
}

/** On a phone the form is far below the field, where the next tap would start a guest's game and dismiss the notice. */
function leadToForm() {
  byId("password").focus({ preventScroll: true });
  byId("sign-in").scrollIntoView({ block: "center" });
}

for (const how of ["login", "register"]) onPress(byId(how), () => signIn(how));
// It works without a connection too.
onPress(byId("logout"), logOut, { offline: true });

on("hello", ({ accounts, limits }) => {
  byId("no-accounts").hidden = accounts;
  byId("name").maxLength = limits.name;
  byId("password-rule").textContent = `A new password needs at least ${limits.password_min} characters.`;
});

on("login ended", ({ reason }) => {
  expiredInGame = reason === "expired" && isLive(state.game);
  if (reason === "logged out") return;
  const message = reason === "expired" ? expiryNotice() : "You have logged out in another tab.";
  showRefusal(message);
  warn(message);
  if (reason === "expired") byId("name").value = state.name ?? "";
});

on("state", (before) => {
  keepingFocus(showAccount, () => byId(state.name ? "me" : "login"));
  if (expiredInGame) leadToForm();
  expiredInGame = false;
  if (state.name && state.name !== before.name) {
    byId("password").value = "";
    if (byId("refusal").textContent === byId("notice-text").textContent) dismiss();
    showRefusal("");
  }
});

// --- Waiting for an opponent. A solo game goes on meanwhile.

const OTHER_ROLE = { bomber: "disarmer", disarmer: "bomber" };
let lastRole = "bomber";

/** Call this for a player who was queued. The server unqueues a player whose last tab disconnects. */
export function checkPlaceInQueue() {
  if (!state.name || state.queued || isDuelling(state)) return;
  warn("You lost your place in the queue when the connection ended. Queue again.");
}

function showQueue() {
  const words = state.queued ? `Waiting for a ${OTHER_ROLE[state.queued]}… You can play alone meanwhile.` : "";
  byId("roles").hidden = Boolean(state.queued) || isDuelling(state);
  byId("waiting").hidden = !state.queued;
  updateText("waiting-for", words);
}

for (const role of Object.keys(OTHER_ROLE)) {
  onPress(byId(role), () => askUntilAnswered("queue", { role }).then(checkPlaceInQueue));
}
onPress(byId("unqueue"), () => askUntilAnswered("unqueue"));

on("state", () => {
  lastRole = state.queued ?? lastRole;
  keepingFocus(showQueue, () => byId(state.queued ? "unqueue" : lastRole));
});
