// A button that tells of chat messages which came while the conversation was out of view, as it is on a phone.

import { byId } from "../../static/dom.js";
import { counted } from "../../static/words.js";

const MOSTLY = 0.9;
const log = byId("messages");
let count = 0;

function isInView() {
  const { top, bottom } = log.getBoundingClientRect();
  return top >= 0 && bottom <= innerHeight + (1 - MOSTLY) * (bottom - top);
}

export function clearUnread() {
  count = 0;
  byId("unread").hidden = true;
}

export function noteUnread(messages) {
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
