// The banner that says when the server is slow or out of reach.

import { byId } from "../../static/dom.js";
import { on } from "./socket.js";
import { state } from "./state.js";

const SLOW_MS = 1000;
let timer = null;

on("unanswered", ({ count }) => {
  if (count) {
    timer ??= setTimeout(() => (byId("slow").hidden = !byId("offline").hidden), SLOW_MS);
  } else {
    clearTimeout(timer);
    timer = null;
    byId("slow").hidden = true;
  }
});

on("dropped", () => {
  byId("offline").hidden = false;
});

on("state", () => {
  if (!state.known) return;
  byId("offline").hidden = true;
  // Only the first time: an inert page would lose the focus, and whatever is typed next.
  document.querySelector("main").inert = false;
});
