// A button that tells of chat messages which came while the conversation was out of view, as it is on a phone.

import { button, byId, element, updateText } from "../../static/dom.js";
import { storedJson } from "../../static/storage.js";
import { counted } from "../../static/words.js";
import { keepingFocus } from "./buttons.js";
import { ask, Dropped, newId, on, state } from "./connection.js";
import { presence } from "./game.js";

const MOSTLY = 0.9;
const log = byId("messages");
let count = 0;

function isInView() {
  const { top, bottom } = log.getBoundingClientRect();
  return top >= 0 && bottom <= innerHeight + (1 - MOSTLY) * (bottom - top);
}

function clearUnread() {
  count = 0;
  byId("unread").hidden = true;
}

function noteUnread(messages) {
  if (!messages.length || isInView()) return;
  count += messages.length;
  byId("unread-count").textContent = counted(count, "new message");
  byId("unread-text").textContent = messages.at(-1).text;
  byId("unread").hidden = false;
}

byId("unread").onclick = () => {
  byId("chat").scrollIntoView({ block: "center" });
  log.focus({ preventScroll: true });
  clearUnread();
};

const seen = (entries) => entries.at(-1).intersectionRatio >= MOSTLY && clearUnread();
new IntersectionObserver(seen, { threshold: MOSTLY }).observe(log);

// Chat messages that the server has not acknowledged. They outlive a dropped connection and a reload.

const unsentMessages = storedJson("sessionStorage", "exactmines-hunt-unsent");
// Each has an `id`, `from`, `to`, `text`, the time of the message that it comes `after`, and perhaps a `refusal`.
let unsent = unsentMessages.get() ?? [];
const onTheirWay = new Set();
let drawn;

const mine = () => unsent.filter(({ from }) => from === state.name);

function bubble(message) {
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

function draw() {
  byId("chat").hidden = !state.game?.opponent && !mine().length;
  const wanted = JSON.stringify(mine());
  if (wanted !== drawn) byId("unsent").replaceChildren(...mine().map(bubble));
  drawn = wanted;
}

function changed() {
  unsentMessages.set(unsent);
  keepingFocus(draw, () => byId(state.game?.opponent ? "message" : "headline"));
}

function remove(message) {
  unsent = unsent.filter((other) => other !== message);
  changed();
}

async function transmit(message) {
  onTheirWay.add(message);
  try {
    await ask("say", { text: message.text, to: message.to }, message.id);
    remove(message);
  } catch (error) {
    if (!(error instanceof Dropped)) message.refusal = error.message;
    changed();
  }
  onTheirWay.delete(message);
}

/** The history is a receipt too, and the only one that a restarted server has. */
function dropDelivered() {
  const waiting = () => mine().filter(({ to, after }) => to === state.chat.partner && after !== null);
  for (const { from, text, at } of state.chat.messages) {
    const twin = waiting().find((message) => message.from === from && message.text === text && message.after < at);
    if (!twin) continue;
    unsent = unsent.filter((other) => other !== twin);
    for (const other of waiting()) other.after = Math.max(other.after, at);
  }
}

function flush() {
  if (state.known) {
    if (state.chat) dropDelivered();
    for (const message of mine()) if (!message.refusal && !onTheirWay.has(message)) transmit(message);
  }
  changed();
}

function retry(message) {
  message.refusal = null;
  flush();
}

function say(text) {
  const after = state.chat ? (state.chat.messages.at(-1)?.at ?? 0) : null;
  unsent.push({ id: newId(), from: state.name, to: state.game.opponent, text, after });
  flush();
}

// The next person at this browser must not find them. After an expiry they wait for the same name.
on("login ended", ({ reason }) => {
  if (reason !== "expired") unsent = [];
});

on("state", () => {
  if (state.name) unsent = mine();
  flush();
});

// The conversation with the opponent.

const input = byId("message");
let shown = [];
// Whose draft the input holds.
let writer = null;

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

function showPartner() {
  const partner = state.game?.opponent;
  byId("with").hidden = byId("say").hidden = log.hidden = !partner;
  byId("partner").textContent = partner ?? "";
  const words = partner ? presence(state.game) : "";
  updateText("presence", words);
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
