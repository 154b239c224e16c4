// Positions outside the page: links, the address bar, and downloads as text or SVG.

import { picture } from "./api.js";
import { byId, dismiss, element, mention, warn } from "./dom.js";
import { asText, checkSize, EXAMPLES, fromRows, sizeOf, totalFrom } from "./position.js";
import { storedFile, storedJson, storedText } from "./storage.js";
import { Banner, PATIENT_S, retryLabel, Slot } from "./waiting.js";
import { sentence } from "./words.js";

// --- Links, such as #size=3x2&mines=1&cells=1hhhhh
// Hidden cells are `h`, since chat programs drop a closing `?`. The cells come last, so that a link that was cut short
// anywhere has too few cells for its size, and is refused.

export function toFragment(position) {
  const { width, height } = sizeOf(position);
  const fields = new URLSearchParams({ size: `${width}x${height}` });
  if (position.total !== null) fields.set("mines", position.total);
  if (position.trustFlags) fields.set("flags", "trust");
  fields.set("cells", position.rows.join("").replaceAll("?", "h"));
  return `#${fields}`;
}

export function fromFragment(fragment) {
  const fields = new URLSearchParams(fragment.slice(1));
  const size = /^(\d+)x(\d+)$/.exec(fields.get("size") ?? "");
  if (!size) throw new RangeError("It gives no size. Was it copied whole?");
  const [width, height] = size.slice(1).map(Number);
  checkSize(width, height);
  if (!fields.get("cells")) throw new RangeError("It gives no cells. Was it copied whole?");
  const cells = fields.get("cells").replaceAll("h", "?");
  if (!/^[0-8?FMS]*$/.test(cells)) throw new RangeError("It has a cell that is not one of 0-8, h, F, M and S.");
  if (cells.length !== width * height) {
    throw new RangeError(`It should have ${width * height} cells, but has ${cells.length}. Was it copied whole?`);
  }
  const rows = Array.from({ length: height }, (_, row) => cells.slice(row * width, (row + 1) * width));
  return { ...fromRows(rows, totalFrom(fields.get("mines") ?? "")), trustFlags: fields.get("flags") === "trust" };
}

/** Whether a link seems cut off after its cells. That is possible in one written by hand, with its cells first. */
function endsInMidField(fragment) {
  const last = fragment.slice(fragment.lastIndexOf("&") + 1);
  return ["mines=", "flags=trus"].some((start) => start.startsWith(last));
}

// --- Keeping the position in the address, and opening the links that arrive there

// Browsers refuse an address that changes a hundred times in a few seconds. So it lags behind the typing,
// and a reload takes the position from the tab's storage, which does not.
const LAG_MS = 400;
const storedFragment = storedText("sessionStorage", "exactmines-position");
// What a link does not hold: that the total was typed, and a picture with its reading and its doubts.
const storedExtras = storedJson("sessionStorage", "exactmines-extras");
const storedPicture = storedFile("sessionStorage", "exactmines-picture");
const EXAMPLE = EXAMPLES["Beginner game"];

let timer = null;
let latest;

/** The fragment of a URL. Unlike `location.hash`, it tells a link that was cut after its `#` from none. */
const fragmentOf = (url) => /#.*/.exec(url)?.[0] ?? "";

/** A `fault` is shown in place of the board, so that nobody takes the old board for the link's. */
function showFault(fault) {
  byId("bad-link").hidden = !fault;
  byId("bad-link-text").textContent = fault;
  byId("workbench").hidden = byId("sharing").hidden = Boolean(fault);
}

/** Put `position` on show, and in the address. */
export function keepInAddress(position) {
  showFault("");
  latest = toFragment(position);
  storedFragment.set(latest);
  rememberExtras(position);
  timer ??= setTimeout(() => {
    timer = null;
    history.replaceState(null, "", latest);
  }, LAG_MS);
}

function rememberExtras({ typed, shot, reading }) {
  storedExtras.set({ typed, shot, reading: shot && reading });
  storedPicture.set(shot && reading.draft.source);
}

async function recallExtras() {
  const extras = storedExtras.get() ?? {};
  if (extras.shot) {
    // JSON holds neither the file nor its image.
    const source = (extras.reading.draft.source = storedPicture.get());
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

function reportOnLink({ fault = "", doubt }) {
  showFault(fault);
  if (doubt) warn("This link seems to be cut short. Its cells are all there, but check its total and flags.");
  else dismiss();
}

/** The position that the page opens with. */
export async function firstPosition() {
  const reloaded = performance.getEntriesByType("navigation")[0]?.type === "reload";
  const last = storedFragment.get();
  if (reloaded && last) history.replaceState(null, "", last);
  const { position } = linked(location.href);
  if (last && last === fragmentOf(location.href)) return { ...position, ...(await recallExtras()) };
  storedFragment.set(null);
  return position;
}

/** Call this once the first position is drawn. */
export function watchAddress({ load, position }) {
  reportOnLink(linked(location.href));
  window.addEventListener("hashchange", ({ newURL }) => {
    const link = linked(newURL);
    clearTimeout(timer);
    timer = null;
    storedFragment.set(null);
    byId("leave-link").textContent = "Back to the last board";
    if (!link.fault) load(link.position);
    reportOnLink(link);
  });
  byId("leave-link").onclick = () => load(position());
}

// --- The Share menu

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
    // Browsers deny the clipboard to pages that come over plain HTTP from another machine.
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
