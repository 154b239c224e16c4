// The one WebSocket, which reconnects by itself. Messages are told apart by their `type`.

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 4000;
// Three of the server's heartbeats. The browser itself may take many minutes to notice a dead connection.
const SILENT_MS = 6000;
const events = new EventTarget();
let socket;
let watchdog;
let pause = FIRST_PAUSE_MS;

/** Listen to the server's messages of a type, or to the page's own events, such as "dropped". */
export const on = (type, listener) => events.addEventListener(type, ({ detail }) => listener(detail));
export const emit = (type, detail = {}) => events.dispatchEvent(new CustomEvent(type, { detail }));

/** False if there is no connection to send it on. */
export function send(type, fields = {}) {
  const open = socket.readyState === WebSocket.OPEN;
  if (open) socket.send(JSON.stringify({ type, ...fields }));
  return open;
}

function reconnect() {
  clearTimeout(watchdog);
  socket.onmessage = socket.onclose = null;
  socket.close();
  emit("dropped");
  setTimeout(connect, pause);
  pause = Math.min(2 * pause, LONGEST_PAUSE_MS);
}

function expectMessage() {
  clearTimeout(watchdog);
  // A slow line gets longer with each try that failed.
  watchdog = setTimeout(reconnect, SILENT_MS + 2 * (pause - FIRST_PAUSE_MS));
}

export function connect() {
  socket = new WebSocket(new URL("../ws", import.meta.url).href.replace(/^http/, "ws"));
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    if (message.type === "hello") pause = FIRST_PAUSE_MS;
    expectMessage();
    emit(message.type, message);
  };
  socket.onclose = reconnect;
  expectMessage();
}

on("hello", () => send("heartbeat"));
on("ping", () => send("pong"));
