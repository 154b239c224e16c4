// Keeps the position in the address, and opens the links that arrive there.

import { byId } from "./dom.js";
import { EXAMPLES } from "./examples.js";
import { endsInMidField, fromFragment, toFragment } from "./link.js";
import { dismiss, warn } from "./notice.js";
import { recall, remember } from "./storage.js";

// Browsers refuse an address that changes a hundred times in a few seconds. So it lags behind the typing,
// and a reload takes the position from the tab's storage, which does not.
const LAG_MS = 400;
const KEY = "exactmines-position";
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
  timer ??= setTimeout(() => {
    timer = null;
    history.replaceState(null, "", latest);
  }, LAG_MS);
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
export function firstPosition() {
  const reloaded = performance.getEntriesByType("navigation")[0]?.type === "reload";
  const typed = reloaded && recall(KEY);
  if (typed) history.replaceState(null, "", typed);
  else remember(KEY, "");
  return linked(location.href).position;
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
