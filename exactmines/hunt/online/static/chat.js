// The chat with the opponent: the conversation, a button for unread messages, and messages that are not yet sent.

import { button, byId, element, updateText } from "../../static/dom.js";
import { storedJson } from "../../static/storage.js";
import { counted, isolated } from "../../static/words.js";
import { keepingFocus } from "./buttons.js";
import { ask, Dropped, newId, on, state } from "./connection.js";

const log = byId("messages");
const input = byId("message");
let shown = [];
// Whose draft the input holds, and for whom.
let writer = null;
let reader = null;

function sentBubble({ from, text }) {
  const parts = [element("b", {}, from), element("span", { dir: "auto" }, text)];
  return element("p", { className: from === state.name ? "own" : "" }, ...parts);
}

/** Where it can, it only adds to the log, so that a screen reader reads out the new messages alone. */
function showMessages(messages) {
  const continues = shown.every(({ at }, index) => at === messages[index]?.at);
  if (!continues) log.replaceChildren();
  const added = messages.slice(log.children.length);
  log.append(...added.map(sentBubble));
  if (added.length) log.scrollTop = log.scrollHeight;
  shown = messages;
}

/** Why the opponent will not read a message now, if so. */
function presence({ opponent, opponent_online: online, opponent_left: left }) {
  if (left) return `${isolated(opponent)} has left the chat, and will see new messages only if you meet again.`;
  return online ? "" : `${isolated(opponent)} is offline, and will see new messages on coming back.`;
}

function showPartner() {
  const partner = state.game?.opponent;
  byId("with").hidden = byId("say").hidden = log.hidden = !partner;
  byId("partner").textContent = partner ?? "";
  updateText("presence", partner ? presence(state.game) : "");
}

byId("say").onsubmit = (event) => {
  event.preventDefault();
  if (input.value.trim()) say(input.value);
  input.value = "";
};

on("hello", ({ limits }) => {
  input.maxLength = limits.message;
});

// The next person at this browser must not find the last one's draft or unsent messages.
// After an expiry they are kept, in case the same name logs in again.
on("login ended", ({ reason }) => {
  if (reason === "expired") return;
  input.value = "";
  unsent = [];
});

on("state", (before) => {
  if (state.name) unsent = ownUnsent();
  sendUnsent();
  if (state.name && state.name !== writer) [writer, input.value] = [state.name, ""];
  if (state.game?.opponent && state.game.opponent !== reader) [reader, input.value] = [state.game.opponent, ""];
  keepingFocus(showPartner, () => byId("headline"));
  showMessages(state.chat?.messages ?? []);
  if (!state.chat || state.chat.partner !== before.chat?.partner) return clearUnread();
  const last = before.chat.messages.at(-1)?.at ?? 0;
  noteUnread(state.chat.messages.filter(({ from, at }) => from !== state.name && at > last));
});

// --- A button that tells of messages which came while the conversation was out of view, as it is on a phone

const VISIBLE_SHARE = 0.9;
let unreadCount = 0;

function isInView() {
  const { top, bottom } = log.getBoundingClientRect();
  return top >= 0 && bottom <= innerHeight + (1 - VISIBLE_SHARE) * (bottom - top);
}

function clearUnread() {
  unreadCount = 0;
  byId("unread").hidden = true;
}

function noteUnread(messages) {
  if (!messages.length || isInView()) return;
  unreadCount += messages.length;
  byId("unread-count").textContent = counted(unreadCount, "new message");
  byId("unread-text").textContent = messages.at(-1).text;
  byId("unread").hidden = false;
}

byId("unread").onclick = () => {
  byId("chat").scrollIntoView({ block: "center" });
  log.focus({ preventScroll: true });
  clearUnread();
};

const seen = (entries) => entries.at(-1).intersectionRatio >= VISIBLE_SHARE && clearUnread();
new IntersectionObserver(seen, { threshold: VISIBLE_SHARE }).observe(log);

// --- Messages that the server has not acknowledged. They outlive a dropped connection and a reload.

const unsentMessages = storedJson("sessionStorage", "exactmines-hunt-unsent");
// Each has an `id`, `from`, `to`, `text`, the time of the message that it comes `after`, and perhaps a `refusal`.
let unsent = unsentMessages.get() ?? [];
const onTheirWay = new Set();
let drawn;

const ownUnsent = () => unsent.filter(({ from }) => from === state.name);

function unsentBubble(message) {
  const { to, text, refusal } = message;
  const note = refusal ? ["Not sent to ", element("bdi", {}, to), `. ${refusal}`] : ["Not sent yet…"];
  const actions = [button("Send again", () => retry(message)), button("Discard", () => remove(message))];
  return element(
    "li",
    { className: refusal ? "refused" : "" },
    element("span", { dir: "auto" }, text),
    element("small", {}, ...note),
    refusal ? element("div", { className: "actions" }, ...actions) : "",
  );
}

function drawUnsent() {
  byId("chat").hidden = !state.game?.opponent && !ownUnsent().length;
  const wanted = JSON.stringify(ownUnsent());
  if (wanted !== drawn) byId("unsent").replaceChildren(...ownUnsent().map(unsentBubble));
  drawn = wanted;
}

function saveAndDraw() {
  unsentMessages.set(unsent);
  keepingFocus(drawUnsent, () => byId(state.game?.opponent ? "message" : "headline"));
}

function remove(message) {
  unsent = unsent.filter((other) => other !== message);
  saveAndDraw();
}

async function transmit(message) {
  onTheirWay.add(message);
  try {
    await ask("say", { text: message.text, to: message.to }, message.id);
    remove(message);
  } catch (error) {
    if (!(error instanceof Dropped)) message.refusal = error.message;
    saveAndDraw();
  }
  onTheirWay.delete(message);
}

/** Drop those that are in the history. A restarted server has forgotten their ids, and would store them twice. */
function dropDelivered() {
  const waiting = () => ownUnsent().filter(({ to, after }) => to === state.chat.partner && after !== null);
  for (const { from, text, at } of state.chat.messages) {
    const delivered = waiting().find((message) => message.from === from && message.text === text && message.after < at);
    if (!delivered) continue;
    unsent = unsent.filter((other) => other !== delivered);
    for (const other of waiting()) other.after = Math.max(other.after, at);
  }
}

function sendUnsent() {
  if (state.known) {
    if (state.chat) dropDelivered();
    for (const message of ownUnsent()) if (!message.refusal && !onTheirWay.has(message)) transmit(message);
  }
  saveAndDraw();
}

function retry(message) {
  message.refusal = null;
  sendUnsent();
}

function say(text) {
  const after = state.chat ? (state.chat.messages.at(-1)?.at ?? 0) : null;
  unsent.push({ id: newId(), from: state.name, to: state.game.opponent, text, after });
  sendUnsent();
}
