// The server's bearer token. It lives in this tab's session storage, and never in a URL.

import { byId } from "./dom.js";
import { recall, remember } from "./storage.js";

const KEY = "exactmines-token";
let token = recall(KEY);
let asking = null;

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
        remember(KEY, token);
      }
      asking = null;
      resolve(given);
    };
    dialog.showModal();
  });
  return asking;
}
