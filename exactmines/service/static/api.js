// Requests to the server. Each gives its answer or throws a `Failure`, and none waits for ever.

import { byId } from "./dom.js";
import { storedText } from "./storage.js";

const RETRIES_WHEN_BUSY = 2;
const LONGEST_WAIT_S = 5;
// What a reply may take beyond its search. By default a busy server queues for 10 s, and allows an overrun of 3 s.
const MARGIN_S = 15;
const READING_S = 10;
const SLOW_UPLOAD_BYTES_PER_S = 50_000;

/**
 * The message is for the user. `kind` is "unreachable", "token" or "refused".
 * A refusal that an option would settle also has `choices`, and a `cause` to show beside them.
 */
class Failure extends Error {
  constructor(kind, message, { cause, choices = [] } = {}) {
    super(message, { cause });
    Object.assign(this, { kind, choices });
  }
}

export const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, 1000 * seconds));

// The `options` of these four have a `timeout`, in seconds.

export async function solve(position, options, signal) {
  return JSON.parse(await postJson("solve", question(position, options), signal));
}

export async function picture(position, options, signal) {
  return new Blob([await postJson("svg", question(position, options), signal)], { type: "image/svg+xml" });
}

export async function explain(position, options, signal) {
  return JSON.parse(await postJson("explain", question(position, options), signal));
}

export async function guess(position, options, signal) {
  return JSON.parse(await postJson("guess", question(position, options), signal));
}

/** `source` is a file or a text. Options that are empty are left to the server. */
export async function read(source, options, signal) {
  const query = new URLSearchParams(Object.entries(options).filter(([, value]) => value));
  const request = { body: source, type: "application/octet-stream", seconds: READING_S };
  return JSON.parse(await post(`read?${query}`, request, signal));
}

/** One request and its whole reply. The time limit is set here, so that time in the token's dialog does not count. */
async function send(path, { body, type, seconds }, signal) {
  signal.throwIfAborted();
  const token = storedToken.get();
  const headers = { "Content-Type": type, ...(token && { Authorization: `Bearer ${token}` }) };
  const patience = Math.round(seconds + MARGIN_S + (body.size ?? body.length) / SLOW_UPLOAD_BYTES_PER_S);
  const exchange = new AbortController();
  const abort = () => exchange.abort();
  const timer = setTimeout(abort, 1000 * patience);
  signal.addEventListener("abort", abort);
  try {
    const response = await fetch(`v1/${path}`, { method: "POST", headers, body, signal: exchange.signal });
    return { response, text: await response.text() };
  } catch {
    const fault = exchange.signal.aborted ? `has not answered in ${patience} seconds` : "cannot be reached";
    throw new Failure("unreachable", `The server ${fault}. Is it still running?`);
  } finally {
    clearTimeout(timer);
  }
}

/** The text of the reply. `request` has a `body`, its `type`, and the `seconds` that the server may work on it. */
async function post(path, request, signal) {
  let retries = RETRIES_WHEN_BUSY;
  for (;;) {
    const { response, text } = await send(path, request, signal);
    if (response.ok) return text;
    if (response.status === 401) {
      if (!(await askForToken())) throw new Failure("token", "This server answers only with its token.");
    } else if (response.status === 503 && retries-- > 0) {
      await pause(Math.min(Number(response.headers.get("Retry-After")) || 1, LONGEST_WAIT_S));
    } else {
      throw refusal(response.status, text);
    }
  }
}

function refusal(status, text) {
  try {
    const { message, ...advice } = JSON.parse(text);
    if (message) return new Failure("refused", message, advice);
  } catch {
    // A proxy's error page is not JSON.
  }
  if (status >= 502 && status <= 504) {
    return new Failure("unreachable", `The server cannot be reached: its proxy answered with status ${status}.`);
  }
  return new Failure("refused", `The server answered with status ${status}.`);
}

function postJson(path, fields, signal) {
  return post(path, { body: JSON.stringify(fields), type: "application/json", seconds: fields.timeout }, signal);
}

/** The server writes a known mine as `F`, as it does a flag, and lists the known ones apart. */
function question({ rows, total, trustFlags }, options) {
  const board = rows.map((row) => row.replaceAll("M", "F"));
  const known = rows.flatMap((row, at) => [...row.matchAll(/M/g)].map(({ index }) => [at, index]));
  return { board, total_mines: total, trust_flags: trustFlags, ...(known.length && { known_mines: known }), ...options };
}

// --- The server's bearer token. It is kept in this tab's session storage, and never in a URL.

const storedToken = storedText("sessionStorage", "exactmines-token");
let asking = null;

/** Whether the user gave a token. Requests that are refused together share one question. */
function askForToken() {
  asking ??= new Promise((resolve) => {
    const dialog = byId("token-dialog");
    byId("token-text").textContent = storedToken.get()
      ? "The server refused that token. Try another."
      : "It is kept for this tab only, and stays out of the links that you share.";
    byId("token").value = dialog.returnValue = "";
    byId("token-cancel").onclick = () => dialog.close();
    dialog.onclose = () => {
      const given = dialog.returnValue === "use";
      if (given) storedToken.set(byId("token").value.trim());
      asking = null;
      resolve(given);
    };
    dialog.showModal();
  });
  return asking;
}
