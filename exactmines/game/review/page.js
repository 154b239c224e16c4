"use strict";
// At place n the board is as move n found it, since that is what its verdict is about. One more place shows the end.
const byId = (id) => document.getElementById(id);
const { width, height, mines, moves } = JSON.parse(byId("game").textContent);
const frame = byId("board");
const svg = frame.firstElementChild;
const last = moves.length;
const guesses = moves.flatMap((move, index) => (move.guess ? [index] : []));
const isMine = new Set(mines);
const wrongFlags = moves.flatMap((move, index) => (move.wrong_flag ? [index] : []));
const openedBy = new Array(width * height).fill(Infinity);
moves.forEach((move, index) => move.shown?.forEach((cell) => (openedBy[cell] = index)));
let place = 0;

function layer(tag, name) {
  const element = svg.appendChild(document.createElementNS(svg.namespaceURI, tag));
  element.setAttribute("class", name);
  return element;
}

const cover = layer("path", "covered");
const signs = ["mine", "bF", "lit", "missed", "misplaced", "guess", "star", "fatal", "focus"].map((name) => [
  name,
  layer("polyline", name),
]);
const point = (cell) => `${cell % width},${Math.floor(cell / width)}`;

function flagsNow() {
  const flags = new Set();
  for (const move of moves.slice(0, place)) move.toggled?.forEach((cell) => flags.delete(cell) || flags.add(cell));
  return [...flags].filter((cell) => openedBy[cell] >= place);
}

function marksNow() {
  if (place < last) return { ...moves[place], fatal: [] };
  return { mine: mines, guess: moves.flatMap((move) => move.guess ?? []), fatal: moves.at(-1)?.fatal };
}

function draw() {
  cover.setAttribute("d", openedBy.map((move, cell) => (move >= place ? `M${point(cell)}h1` : "")).join(""));
  const flags = flagsNow();
  const marks = {
    ...marksNow(),
    bF: flags.filter((cell) => isMine.has(cell)),
    misplaced: flags.filter((cell) => !isMine.has(cell)),
  };
  for (const [name, line] of signs) {
    const points = (marks[name] ?? []).map(point);
    // A line needs two points to be drawn at all.
    line.setAttribute("points", (points.length === 1 ? [points[0], points[0]] : points).join(" "));
  }
}

function onScreen(cell) {
  return new DOMPoint(cell % width, Math.floor(cell / width)).matrixTransform(svg.getScreenCTM());
}

function isInView(cell, margin = 6) {
  const [{ x, y }, box] = [onScreen(cell), frame.getBoundingClientRect()];
  return x > box.left + margin && x < box.right - margin && y > box.top + margin && y < box.bottom - margin;
}

function bringIntoView(cell) {
  if (!isInView(cell, 40)) {
    const [{ x, y }, box] = [onScreen(cell), frame.getBoundingClientRect()];
    frame.scrollBy(x - box.left - box.width / 2, y - box.top - box.height / 2);
  }
  offerLook();
}

// On a small screen the move and the cell that it missed may not both fit. A button then leads to the one out of view.
function outOfView() {
  const { missed, focus } = moves[place] ?? {};
  return missed && [missed[0], focus[0]].find((cell) => !isInView(cell));
}

function offerLook() {
  const cell = outOfView();
  byId("look").hidden = cell === undefined;
  byId("look").textContent = cell === moves[place]?.focus[0] ? "Show the move" : "Show the missed cell";
}

// Where each button leads, or undefined if nowhere.
const targets = {
  "previous-guess": () => guesses.findLast((index) => index < place),
  back: () => (place > 0 ? place - 1 : undefined),
  forward: () => (place < last ? place + 1 : undefined),
  "next-guess": () => guesses.find((index) => index > place),
  "next-wrong-flag": () => wrongFlags.find((index) => index > place) ?? wrongFlags[0],
};
const keys = {
  ArrowLeft: targets.back,
  ArrowRight: targets.forward,
  p: targets["previous-guess"],
  n: targets["next-guess"],
  f: targets["next-wrong-flag"],
  Home: () => 0,
  End: () => last,
};

function stepItem([depth, text]) {
  const item = document.createElement("li");
  item.textContent = text;
  item.style.setProperty("--depth", depth);
  return item;
}

function go(to) {
  if (to === undefined) return;
  byId("slider").value = place = to;
  draw();
  byId("place").textContent = place < last ? `The board before move ${place + 1} of ${last}` : "The end";
  byId("words").textContent = moves[place]?.text ?? "The last position, with every mine and every guess.";
  byId("steps").replaceChildren(...(moves[place]?.steps ?? []).map(stepItem));
  for (const [id, target] of Object.entries(targets)) byId(id).setAttribute("aria-disabled", target() === undefined);
  if (last) bringIntoView(moves[Math.min(place, last - 1)].focus[0]);
}

for (const [id, target] of Object.entries(targets)) byId(id).addEventListener("click", () => go(target()));
byId("slider").addEventListener("input", (event) => go(Number(event.target.value)));
byId("look").addEventListener("click", () => bringIntoView(outOfView()));
frame.addEventListener("scroll", offerLook);
addEventListener("resize", offerLook);
document.addEventListener("keydown", (event) => {
  const target = keys[event.key] ?? keys[event.key.toLowerCase()];
  if (!target || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  go(target());
});
document.body.style.setProperty("--columns", width + 1);
byId("slider").max = last;
byId("next-wrong-flag").hidden = !wrongFlags.length;
go(guesses[0] ?? 0);
