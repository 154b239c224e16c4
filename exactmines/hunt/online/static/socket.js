// The one WebSocket, which reconnects by itself. Messages are told apart by their `type`.

import { byId } from "../../static/dom.js";

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 4000;
const messages = new EventTarget();
let socket;
let pause = FIRST_PAUSE_MS;

export const on = (type, listener) => messages.addEventListener(type, ({ detail }) => listener(detail));

/** Nothing is kept for later: a click made in one state of a game must not land in another. */
export function send(type, fields = {}) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ type, ...fields }));
}

function showOnline(online) {
  byId("offline").hidden = online;
  document.querySelector("main").inert = !online;
}

export function connect() {
  socket = new WebSocket(new URL("../ws", import.meta.url).href.replace(/^http/, "ws"));
  socket.onmessage = ({ data }) => {
    const detail = JSON.parse(data);
    messages.dispatchEvent(new CustomEvent(detail.type, { detail }));
  };
  socket.onclose = () => {
    showOnline(false);
    setTimeout(connect, pause);
    pause = Math.min(2 * pause, LONGEST_PAUSE_MS);
  };
}

on("hello", () => {
  pause = FIRST_PAUSE_MS;
  showOnline(true);
});
