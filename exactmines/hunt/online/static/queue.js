// Waiting for an opponent. A solo game goes on meanwhile.

import { byId } from "../../static/dom.js";
import { warn } from "../../static/notice.js";
import { keepingFocus, onPress } from "./buttons.js";
import { insist } from "./requests.js";
import { on } from "./socket.js";
import { isDuelling, state } from "./state.js";

const OTHER_ROLE = { bomber: "disarmer", disarmer: "bomber" };
let lastRole = "bomber";

/** For a player who had a place. The server takes it from one whose last connection ends. */
export function checkPlaceInQueue() {
  if (!state.name || state.queued || isDuelling(state)) return;
  warn("You lost your place in the queue when the connection ended. Queue again.");
}

function showQueue() {
  const words = state.queued ? `Waiting for a ${OTHER_ROLE[state.queued]}… You can play alone meanwhile.` : "";
  byId("roles").hidden = Boolean(state.queued) || isDuelling(state);
  byId("waiting").hidden = !state.queued;
  if (byId("waiting-for").textContent !== words) byId("waiting-for").textContent = words;
}

for (const role of Object.keys(OTHER_ROLE)) {
  onPress(byId(role), () => insist("queue", { role, keep_solo: true }).then(checkPlaceInQueue));
}
onPress(byId("unqueue"), () => insist("unqueue"));

on("state", () => {
  lastRole = state.queued ?? lastRole;
  keepingFocus(showQueue, () => byId(state.queued ? "unqueue" : lastRole));
});
