// The high scores, asked for on connecting and after each win.

import { byId, element } from "../../static/dom.js";
import { points } from "./figures.js";
import { on, send } from "./socket.js";

let kept = false;

on("hello", ({ accounts }) => {
  kept = accounts;
  byId("high-scores").hidden = !kept;
  if (kept) send("scores");
});

on("game", ({ game }) => {
  if (kept && game?.ending?.won) send("scores");
});

on("scores", ({ scores }) => {
  const item = ({ name, score }) => element("li", {}, element("bdi", {}, name), element("b", {}, points(score)));
  byId("scores").replaceChildren(...scores.map(item));
});
