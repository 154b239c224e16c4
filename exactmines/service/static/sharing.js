// The ways out for a position: a link, a text file and a picture.

import { picture } from "./api.js";
import { byId, element } from "./dom.js";
import { toFragment } from "./link.js";
import { attempt, mention } from "./notice.js";
import { asText } from "./position.js";

const KEEP_DOWNLOAD_MS = 60_000;

function download(name, blob) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_DOWNLOAD_MS);
}

async function copyLink(position) {
  const link = location.origin + location.pathname + toFragment(position);
  try {
    await navigator.clipboard.writeText(link);
    mention("The link is copied.");
  } catch {
    // Browsers keep the clipboard from pages that come over plain HTTP from another machine.
    byId("link").value = link;
    byId("link-dialog").showModal();
    byId("link").select();
  }
}

/** `position` and `options` are functions that give the present ones. */
export function watchSharing(position, options) {
  byId("share").onclick = () => copyLink(position());
  byId("save-text").onclick = () => download("board.txt", new Blob([asText(position())], { type: "text/plain" }));
  byId("save-svg").onclick = () => attempt(async () => download("board.svg", await picture(position(), options())));
}
