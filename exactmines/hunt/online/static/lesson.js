// What a game teaches: the chance of each click, the review after the game, and the high scores.

import { byId, element } from "../../static/dom.js";
import { counted, percentOrCertain, place } from "../../static/words.js";
import { on, send } from "./connection.js";

const points = (score) => score.toFixed(1);

// --- Each click's exact chance beside the rule of thumb, and the score that follows from it

function chanceCell(chance, ...before) {
  const share = element("span", { className: "share" });
  share.style.setProperty("--share", chance);
  return element("td", {}, ...before, percentOrCertain(chance), share);
}

function clickRow(click) {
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
  body.append(...game.clicks.slice(body.children.length).map(clickRow));
  byId("chances").hidden = !game.clicks.length;
  byId("gain").textContent = game.rules.factor;
  byId("placed").hidden = game.role === "solo";
  byId("score").hidden = !game.ending;
  if (!game.ending) return;
  byId("points").textContent = `${game.role === "bomber" ? "Their score" : "Score"}: ${points(game.ending.score)}`;
  byId("arithmetic").textContent = arithmetic(game);
}

// --- After a game: a small map for each click, of the cells that were still possible after it

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

const circle = (kind, [row, col], r) => shape("circle", { class: kind, cx: col + 0.5, cy: row + 0.5, r });

function reviewMap({ width, height }, step, mine) {
  const lines = (count, line) => Array.from({ length: count + 1 }, (_, at) => line(at)).join("");
  return shape(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `${counted(step.cells_left, "cell")} possible` },
    shape("rect", { width, height }),
    shape("path", { class: "possible", d: step.possible.map(([row, col]) => `M${col} ${row}h1v1h-1z`).join("") }),
    shape("path", { class: "lines", d: lines(width, (x) => `M${x} 0V${height}`) }),
    shape("path", { class: "lines", d: lines(height, (y) => `M0 ${y}H${width}`) }),
    circle("clicked", step.cell, 0.42),
    circle("spot", mine, 0.22),
  );
}

export function showReview({ rules, ending }) {
  const item = (step) =>
    element(
      "li",
      {},
      reviewMap(rules, step, ending.mine),
      element("b", {}, `Click ${step.click} at ${place(step.cell)}`),
      element("span", {}, `${step.hit ? "Hit" : `Signal ${step.signal}`}, chance ${percentOrCertain(step.chance)}`),
      element("span", {}, step.hit ? "" : `${counted(step.cells_left, "cell")} left`),
    );
  const steps = ending?.review ?? [];
  byId("review").hidden = !steps.length;
  byId("steps").replaceChildren(...steps.map(item));
}

// --- The high scores. They are asked for on connecting, and the server then sends each change.

function showScores({ scores }) {
  const item = ({ name, score }) => element("li", {}, element("bdi", {}, name), element("b", {}, points(score)));
  byId("scores").replaceChildren(...scores.map(item));
}

on("hello", ({ accounts }) => {
  byId("high-scores").hidden = !accounts;
  if (accounts) send("scores");
});

on("scores", showScores);
on("new_scores", showScores);
