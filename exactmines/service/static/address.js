// Keeps the position in the address, and opens the links that arrive there.

import { byId } from "./dom.js";
import { EXAMPLES } from "./examples.js";
import { endsInMidField, fromFragment, toFragment } from "./link.js";
import { dismiss, warn } from "./notice.js";
import { recall, recallFile, remember, rememberFile } from "./storage.js";

// Browsers refuse an address that changes a hundred times in a few seconds. So it lags behind the typing,
// and a reload takes the position from the tab's storage, which does not.
const LAG_MS = 400;
const KEY = "exactmines-position";
// What a link does not hold: that the total was typed, and a picture with its reading and its doubts.
const EXTRAS_KEY = "exactmines-extras";
const PICTURE_KEY = "exactmines-picture";
const EXAMPLE = EXAMPLES["Beginner game"];

let timer = null;
let latest;

/** The fragment of a URL. Unlike `location.hash`, it tells a link that was cut after its `#` from none. */
const fragmentOf = (url) => /#.*/.exec(url)?.[0] ?? "";

/** With a `fault`, the link's fault stands in place of the board, lest that board pass for the link's. */
function showFault(fault) {
  byId("bad-link").hidden = !fault;
  byId("bad-link-text").textContent = fault;
  byId("workbench").hidden = byId("sharing").hidden = Boolean(fault);
}

/** Put `position` on show, and in the address. */
export function keepInAddress(position) {
  showFault("");
  latest = toFragment(position);
  remember(KEY, latest);
  rememberExtras(position);
  timer ??= setTimeout(() => {
    timer = null;
    history.replaceState(null, "", latest);
  }, LAG_MS);
}

function rememberExtras({ typed, shot, reading }) {
  remember(EXTRAS_KEY, JSON.stringify({ typed, shot, reading: shot && reading }));
  rememberFile(PICTURE_KEY, shot && reading.draft.source);
}

async function recallExtras() {
  const extras = JSON.parse(recall(EXTRAS_KEY) ?? "{}");
  if (extras.shot) {
    // JSON holds neither the file nor its image.
    const source = (extras.reading.draft.source = recallFile(PICTURE_KEY));
    extras.reading.image = source && (await createImageBitmap(source));
  }
  return extras;
}

/** What a URL holds: a `position`, and a `fault` or a `doubt` if there is one. Without a link, it is an example. */
function linked(url) {
  const fragment = fragmentOf(url);
  try {
    return fragment ? { position: fromFragment(fragment), doubt: endsInMidField(fragment) } : { position: EXAMPLE };
  } catch (error) {
    return { position: EXAMPLE, fault: error.message };
  }
}

function report({ fault = "", doubt }) {
  showFault(fault);
  if (doubt) warn("This link seems to be cut short. Its cells are all there, but check its total and flags.");
  else dismiss();
}

/** The position that the page opens with. */
export async function firstPosition() {
  const reloaded = performance.getEntriesByType("navigation")[0]?.type === "reload";
  const last = recall(KEY);
  if (reloaded && last) history.replaceState(null, "", last);
  const { position } = linked(location.href);
  if (last && last === fragmentOf(location.href)) return { ...position, ...(await recallExtras()) };
  remember(KEY, "");
  return position;
}

/** Call this once the first position is drawn. */
export function watchAddress({ load, position }) {
  report(linked(location.href));
  window.addEventListener("hashchange", ({ newURL }) => {
    const link = linked(newURL);
    clearTimeout(timer);
    timer = null;
    remember(KEY, "");
    byId("leave-link").textContent = "Back to the last board";
    if (!link.fault) load(link.position);
    report(link);
  });
  byId("leave-link").onclick = () => load(position());
}
