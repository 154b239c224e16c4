// The ways out for a position: a link, a text file and a picture.

import { picture } from "./api.js";
import { byId, element } from "./dom.js";
import { toFragment } from "./link.js";
import { mention } from "./notice.js";
import { asText } from "./position.js";
import { PATIENT_S, retryLabel } from "./retry.js";
import { Slot } from "./slot.js";
import { Banner } from "./waiting.js";
import { sentence } from "./words.js";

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

function watchPicture(position, options) {
  const banner = new Banner(() => slot.clear());
  const save = () => slot.ask((signal) => picture(position(), { ...options(), timeout: PATIENT_S }, signal));
  const slot = new Slot(({ waiting, reply, error, dropped }) => {
    if (waiting) banner.wait("Drawing the SVG…");
    else if (error) banner.offer(`No SVG was saved. ${sentence(error.message)}`, retryLabel(error), save);
    else if (dropped) banner.offer("No SVG was saved, as the board has changed.", "Save this board", save);
    else banner.hide();
    if (reply) download("board.svg", reply);
  });
  byId("save-svg").onclick = save;
}

/** `position` and `options` are functions that give the present ones. */
export function watchSharing(position, options) {
  byId("share").onclick = () => copyLink(position());
  byId("save-text").onclick = () => download("board.txt", new Blob([asText(position())], { type: "text/plain" }));
  watchPicture(position, options);
}
