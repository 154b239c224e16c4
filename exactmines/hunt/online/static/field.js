// The field: a grid of buttons, of which one at a time is in the tab order.

import { byId, element } from "../../static/dom.js";
import { place } from "../../static/words.js";

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const SHADES = 5;
const field = byId("field");
let rows = [];
let choose;
let lastChosen;

/** The one in the tab order. */
export const currentCell = () => field.querySelector("[tabindex='0']");

export function onChoice(listener) {
  choose = listener;
}

function cellButton(row, col) {
  const cell = element("button", { tabIndex: row || col ? -1 : 0 });
  cell.onclick = ({ detail: clicksInARow }) => {
    // A double click would spend two clicks on one cell.
    if (clicksInARow < 2 || cell !== lastChosen) choose([row, col]);
    lastChosen = cell;
  };
  cell.setAttribute("role", "gridcell");
  cell.onfocus = () => {
    currentCell().tabIndex = -1;
    cell.tabIndex = 0;
  };
  cell.onkeydown = (event) => {
    const arrow = ARROWS[event.key];
    if (!arrow) return;
    event.preventDefault();
    rows[row + arrow[0]]?.[col + arrow[1]]?.focus();
  };
  return cell;
}

function build({ width, height }) {
  rows = Array.from({ length: height }, (_, row) => Array.from({ length: width }, (_, col) => cellButton(row, col)));
  field.replaceChildren(...rows.map((cells) => element("div", {}, ...cells)));
  for (const row of field.children) row.setAttribute("role", "row");
  field.style.setProperty("--columns", width);
  field.style.setProperty("--rows", height);
}

/** It is `playable` on the player's turn, and `awake` while it takes clicks at all. The `pending` cell is marked. */
export function drawField({ rules, clicks, mine }, { playable, awake, pending }) {
  if (rows.length !== rules.height || rows[0].length !== rules.width) build(rules);
  field.setAttribute("aria-readonly", !playable);
  field.setAttribute("aria-disabled", !awake);
  const readings = new Map(clicks.map((click) => [place(click.cell), click]));
  const draw = (cell, name) => {
    const click = readings.get(name);
    const mined = mine && place(mine) === name;
    const shade = click && !mined && `shade-${Math.min(SHADES - 1, Math.floor((SHADES * click.signal) / rules.steps))}`;
    const sent = pending && place(pending) === name;
    const latest = click && click === clicks.at(-1);
    const classes = [shade, mined && "mine", click?.hit && "found", latest && "latest", sent && "pending"];
    cell.className = classes.filter(Boolean).join(" ");
    cell.textContent = shade ? click.signal : sent && !mined ? "…" : "";
    const content = mined ? ", the mine" : click ? `, signal ${click.signal}` : "";
    cell.setAttribute("aria-label", name + content + (sent ? ", waiting for the server" : ""));
  };
  rows.forEach((cells, row) => cells.forEach((cell, col) => draw(cell, place([row, col]))));
}
