// After a game: a small map for each click, of the cells that were still possible after it.

import { byId, element } from "../../static/dom.js";
import { counted, place } from "../../static/words.js";
import { percent } from "./figures.js";

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

const circle = (kind, [row, col], r) => shape("circle", { class: kind, cx: col + 0.5, cy: row + 0.5, r });

function map({ width, height }, step, mine) {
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
      map(rules, step, ending.mine),
      element("b", {}, `Click ${step.click} at ${place(step.cell)}`),
      element("span", {}, `${step.hit ? "Hit" : `Signal ${step.signal}`}, chance ${percent(step.chance)}`),
      element("span", {}, step.hit ? "" : `${counted(step.cells_left, "cell")} left`),
    );
  const steps = ending?.review ?? [];
  byId("review").hidden = !steps.length;
  byId("steps").replaceChildren(...steps.map(item));
}
