// Logging in and out, and the queues.

import { byId } from "../../static/dom.js";
import { sentence } from "../../static/words.js";
import { login } from "./memory.js";
import { on, send } from "./socket.js";

let queued = null;
let duelling = false;

function showQueue() {
  byId("roles").hidden = Boolean(queued) || duelling;
  byId("waiting").hidden = !queued;
  byId("waiting-for").textContent = queued ? `Waiting for a ${queued === "bomber" ? "disarmer" : "bomber"}…` : "";
}

function refuse(message) {
  byId("refusal").hidden = !message;
  byId("refusal").textContent = message;
}

byId("sign-in").onsubmit = (event) => {
  event.preventDefault();
  refuse("");
  send(event.submitter?.id ?? "login", { name: byId("name").value.trim(), password: byId("password").value });
};
for (const type of ["logout", "unqueue"]) byId(type).onclick = () => send(type);
for (const role of ["bomber", "disarmer"]) byId(role).onclick = () => send("queue", { role });

on("hello", ({ accounts, limits }) => {
  byId("no-accounts").hidden = accounts;
  byId("sign-in").hidden = !accounts || Boolean(login.get());
  byId("lobby").hidden = true;
  byId("name").maxLength = limits.name;
  byId("password-rule").textContent = `A new password needs at least ${limits.password_min} characters.`;
  [queued, duelling] = [null, false];
  showQueue();
});

on("account", ({ name, token }) => {
  login.set(name ? token : null);
  byId("sign-in").hidden = Boolean(name);
  byId("lobby").hidden = !name;
  byId("me").textContent = name;
  byId("password").value = "";
  if (!name) [queued, duelling] = [null, false];
  showQueue();
});

on("queued", ({ role }) => {
  queued = role;
  showQueue();
});

on("game", ({ game }) => {
  duelling = Boolean(game?.opponent) && game.phase !== "over";
  if (duelling) queued = null;
  showQueue();
});

on("error", ({ request, message }) => {
  if (request === "login" || request === "register") refuse(sentence(message));
  if (request === "resume") byId("sign-in").hidden = false;
});
