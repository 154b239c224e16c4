// The form for logging in, and the words for a login that has ended.

import { byId } from "../../static/dom.js";
import { dismiss, warn } from "../../static/notice.js";
import { keepingFocus, onPress } from "./buttons.js";
import { enter, logOut } from "./login.js";
import { Dropped } from "./requests.js";
import { on } from "./socket.js";
import { isLive, state } from "./state.js";

const UNANSWERED = {
  login: "The connection dropped before the server answered. Log in again.",
  register: "The connection dropped before the server answered. If the name is now taken, it is yours: log in.",
};
let accountsAreOn = false;
let expiredInGame = false;

function explain(message) {
  byId("refusal").hidden = !message;
  byId("refusal").textContent = message;
}

async function signIn(how) {
  explain("");
  try {
    await enter(how, byId("name").value.trim(), byId("password").value);
  } catch (error) {
    explain(error instanceof Dropped ? UNANSWERED[how] : error.message);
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
  accountsAreOn = accounts;
  byId("no-accounts").hidden = accounts;
  byId("name").maxLength = limits.name;
  byId("password-rule").textContent = `A new password needs at least ${limits.password_min} characters.`;
});

on("login ended", ({ reason }) => {
  expiredInGame = reason === "expired" && isLive(state.game);
  if (reason === "logged out") return;
  const message = reason === "expired" ? expiryNotice() : "You have logged out in another tab.";
  explain(message);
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
    explain("");
  }
});
