// The conversation with the opponent.

import { byId, element } from "../../static/dom.js";
import { keepingFocus } from "./buttons.js";
import { on } from "./socket.js";
import { state } from "./state.js";
import { presence } from "./status.js";
import { clearUnread, noteUnread } from "./unread.js";
import { say } from "./unsent.js";

const log = byId("messages");
const input = byId("message");
let shown = [];
// Whose draft the input holds.
let writer = null;

function bubble({ from, text }) {
  const parts = [element("b", {}, from), element("span", { dir: "auto" }, text)];
  return element("p", { className: from === state.name ? "own" : "" }, ...parts);
}

/** Where it can, it only adds to the log, so that a screen reader reads out the new messages alone. */
function showMessages(messages) {
  const continues = shown.every(({ at }, index) => at === messages[index]?.at);
  if (!continues) log.replaceChildren();
  const added = messages.slice(log.children.length);
  log.append(...added.map(bubble));
  if (added.length) log.scrollTop = log.scrollHeight;
  shown = messages;
}

function showPartner() {
  const partner = state.game?.opponent;
  byId("with").hidden = byId("say").hidden = log.hidden = !partner;
  byId("partner").textContent = partner ?? "";
  const words = partner ? presence(state.game) : "";
  if (byId("presence").textContent !== words) byId("presence").textContent = words;
}

byId("say").onsubmit = (event) => {
  event.preventDefault();
  if (input.value.trim()) say(input.value);
  input.value = "";
};

on("hello", ({ limits }) => {
  input.maxLength = limits.message;
});

// The next person at this browser must not find the last one's draft.
on("login ended", ({ reason }) => {
  if (reason !== "expired") input.value = "";
});

on("state", (before) => {
  if (state.name && state.name !== writer) [writer, input.value] = [state.name, ""];
  keepingFocus(showPartner, () => byId("headline"));
  showMessages(state.chat?.messages ?? []);
  if (!state.chat || state.chat.partner !== before.chat?.partner) return clearUnread();
  const last = before.chat.messages.at(-1)?.at ?? 0;
  noteUnread(state.chat.messages.filter(({ from, at }) => from !== state.name && at > last));
});
