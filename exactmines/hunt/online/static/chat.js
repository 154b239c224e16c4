// The conversation with the opponent.

import { byId, element } from "../../static/dom.js";
import { on, send } from "./socket.js";

const log = byId("messages");
const input = byId("message");
let me = null;
let sent = "";

function bubble({ from, text }) {
  const parts = [element("b", {}, from), element("span", { dir: "auto" }, text)];
  return element("p", { className: from === me ? "own" : "" }, ...parts);
}

function add(messages) {
  log.append(...messages.map(bubble));
  log.scrollTop = log.scrollHeight;
}

function start(partner, messages) {
  byId("partner").textContent = partner;
  log.replaceChildren();
  add(messages);
}

byId("say").onsubmit = (event) => {
  event.preventDefault();
  [sent, input.value] = [input.value, ""];
  send("say", { text: sent });
};

on("hello", ({ limits }) => {
  input.maxLength = limits.message;
  byId("chat").hidden = true;
});

on("account", ({ name }) => {
  // The next person at this browser must not find the last one's conversation.
  if (name !== me) {
    byId("chat").hidden = true;
    start("", []);
    input.value = "";
  }
  me = name;
});

on("game", ({ game }) => {
  const opening = byId("chat").hidden;
  byId("chat").hidden = !game?.opponent;
  if (game?.opponent && game.opponent !== byId("partner").textContent) start(game.opponent, []);
  if (opening) log.scrollTop = log.scrollHeight;
});

on("chat", ({ with: partner, messages }) => start(partner, messages));
on("said", (message) => add([message]));

on("error", ({ request }) => {
  if (request === "say") input.value ||= sent;
});
