// The server's bearer token. It lives in this tab's session storage, and never in a URL.

import { byId } from "./dom.js";

const KEY = "exactmines-token";
let token = withStorage((storage) => storage.getItem(KEY));
let asking = null;

function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null; // Storage is switched off: the token lasts until the page is left.
  }
}

export const currentToken = () => token;

/** Whether the user gave a token. Requests that are refused together share one question. */
export function askForToken() {
  asking ??= new Promise((resolve) => {
    const dialog = byId("token-dialog");
    byId("token-text").textContent = token
      ? "The server refused that token. Try another."
      : "It is kept for this tab only, and stays out of the links that you share.";
    byId("token").value = dialog.returnValue = "";
    byId("token-cancel").onclick = () => dialog.close();
    dialog.onclose = () => {
      const given = dialog.returnValue === "use";
      if (given) {
        token = byId("token").value.trim();
        withStorage((storage) => storage.setItem(KEY, token));
      }
      asking = null;
      resolve(given);
    };
    dialog.showModal();
  });
  return asking;
}
