// The lesson: each click's exact chance beside the rule of thumb, and the score that follows from it.

import { byId, element } from "../../static/dom.js";
import { counted, place } from "../../static/words.js";
import { percent, points } from "./figures.js";

function chanceCell(chance, ...before) {
  const share = element("span", { className: "share" });
  share.style.setProperty("--share", chance);
  return element("td", {}, ...before, percent(chance), share);
}

function row(click) {
  return element(
    "tr",
    {},
    element("td", {}, element("b", {}, click.click), ` ${place(click.cell)}`),
    element("td", {}, click.hit ? "hit" : click.signal),
    chanceCell(click.chance, element("b", {}, click.chance ? click.fraction : "ruled out"), " · "),
    chanceCell(click.rule_of_thumb),
  );
}

function arithmetic({ rules, clicks, ending }) {
  if (!ending.won) return "Only a hit scores: its exact chance in percent, times the clicks left.";
  const left = counted(rules.clicks - clicks.length + 1, "click");
  return `100 × ${clicks.at(-1).fraction} chance × ${left} left, counting the winning one`;
}

let shownGame;

export function showChances(game) {
  // Only new rows are added, so that a screen reader reads out those alone.
  const body = byId("clicks");
  if (game.id !== shownGame) body.replaceChildren();
  shownGame = game.id;
  body.append(...game.clicks.slice(body.children.length).map(row));
  byId("chances").hidden = !game.clicks.length;
  byId("gain").textContent = game.rules.factor;
  byId("placed").hidden = game.role === "solo";
  byId("score").hidden = !game.ending;
  if (!game.ending) return;
  byId("points").textContent = `${game.role === "bomber" ? "Their score" : "Score"}: ${points(game.ending.score)}`;
  byId("arithmetic").textContent = arithmetic(game);
}
