// Chat messages that the server has not acknowledged. They outlive a dropped connection and a reload.

import { button, byId, element } from "../../static/dom.js";
import { keepingFocus } from "./buttons.js";
import { unsentMessages } from "./memory.js";
import { ask, Dropped, newId } from "./requests.js";
import { on } from "./socket.js";
import { state } from "./state.js";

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

export function say(text) {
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
