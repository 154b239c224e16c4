// What each cell shows. A look is { kind, text, label, fill?, ink? }: CSS classes, writing, spoken name and colours.

import { unsureCells } from "./position.js";
import { percent, round } from "./words.js";

const SAFE = { kind: "safe", text: "", label: "safe" };
const MINE = { kind: "mine", text: "", label: "mine" };
const SUPPOSED = { kind: "supposed", text: "", label: "mine in this layout" };
const CLEAR = { kind: "hidden", text: "", label: "no mine in this layout" };

export const PLAIN = {
  ...Object.fromEntries([..."012345678"].map((text) => [text, { kind: "", text, label: `clue ${text}` }])),
  0: { kind: "zero", text: "0", label: "clue 0" },
  "?": { kind: "hidden", text: "", label: "hidden" },
  F: { kind: "flag", text: "", label: "flag" },
  M: { kind: "flag given", text: "", label: "known mine" },
  S: { kind: "known", text: "S", label: "known safe" },
};

function chanceLook(chance) {
  return { kind: "chance", text: percent(chance), label: `${percent(chance, 2)} chance of a mine`, ...shade(chance) };
}

/** The safest cells if the player has to guess, and else none. */
export function guesses({ safest = [], safe = [], undecided, board }) {
  return safe.length || !undecided || board.some((row) => row.includes("S")) ? [] : safest;
}

/** The looks of a whole board. `cover` replaces the looks of some cells, and `mark` adds to them. */
class Sheet {
  constructor(rows) {
    this.rows = rows;
    this.looks = rows.map((row) => Array.from(row, (symbol) => PLAIN[symbol]));
  }

  /** Only hidden cells are covered: a cell may have been edited since the answer came. */
  cover(cells = [], look) {
    for (const [row, col] of cells) if (this.rows[row][col] === "?") this.looks[row][col] = look;
  }

  mark(cells = [], kind, label) {
    for (const [row, col] of cells) {
      const look = this.looks[row][col];
      this.looks[row][col] = { ...look, kind: `${look.kind} ${kind}`, label: `${look.label}, ${label}` };
    }
  }
}

export function answerLooks(position, answer, why, guess) {
  const sheet = new Sheet(position.rows);
  if (answer) addAnswer(sheet, answer);
  sheet.mark(unsureCells(position), "unsure", "unsure in the picture");
  if (guess) {
    const exact = guess.method === "perfect";
    sheet.mark([guess.cell], exact ? "best" : "best estimated", exact ? "best guess" : "estimated best guess");
  }
  if (why) {
    sheet.mark(why.clues, "lit", "part of the reason");
    sheet.mark([why.cell], "asked", "explained");
  }
  return sheet.looks;
}

function addAnswer(sheet, answer) {
  answer.probabilities?.forEach((chances, row) =>
    chances.forEach((chance, col) => chance > 0 && chance < 1 && sheet.cover([[row, col]], chanceLook(chance))),
  );
  sheet.cover(answer.safe, SAFE);
  sheet.cover(answer.mines, MINE);
  sheet.mark(guesses(answer), "safest", "safest guess");
  sheet.mark(answer.wrong_flags, "clash", "wrong");
  for (const [row, col] of answer.unproven_flags ?? []) {
    const chance = answer.probabilities?.[row][col];
    sheet.mark([[row, col]], "unproven", chance ? `unproven, ${chanceLook(chance).label}` : "unproven");
  }
  // A set that is not minimal may hold most of the board, sound clues included. A wrong total marks no clue.
  const { conflict } = answer;
  if (!conflict?.minimal || conflict.uses_total) return;
  sheet.mark([...conflict.clues, ...conflict.flags], "clash", "part of the contradiction");
}

/** The board with only what the steps up to `index` have found, and that step's clues and cells lit. */
export function stepLooks({ board, cell, steps, index }) {
  const sheet = new Sheet(board);
  const step = steps[index];
  for (const fact of knownAfter(steps, index)) {
    sheet.cover([fact.cell], fact.mine ? MINE : SAFE);
    if (fact.supposed) sheet.mark([fact.cell], "differs", "in the supposed case");
  }
  sheet.mark(step.clues, step.kind === "clash" && !step.uses_total ? "clash" : "lit", "used in this step");
  const how = step.kind === "suppose" ? "supposed" : "settled";
  if (step.kind !== "clash") sheet.mark([...step.safe, ...step.mines], "found", `${how} in this step`);
  if (cell) sheet.mark([cell], "asked", "explained");
  return sheet.looks;
}

/** The cells that are safe and mines after step `index`, each with whether it holds only within an open case. */
function knownAfter(steps, index) {
  const cases = [[]];
  for (const [at, step] of steps.slice(0, index + 1).entries()) {
    if (step.kind === "suppose") cases.push([]);
    if (step.kind !== "clash") {
      cases.at(-1).push(...step.safe.map((cell) => ({ cell, mine: false })));
      cases.at(-1).push(...step.mines.map((cell) => ({ cell, mine: true })));
    } else if (at < index) {
      // While a clash is the step on show, its case stays on the board, or there would be no clash to see.
      const [{ cell, mine }] = cases.pop();
      cases.at(-1).push({ cell, mine: !mine });
    }
  }
  return cases.flatMap((facts, depth) => facts.map((fact) => ({ ...fact, supposed: depth > 0 })));
}

function without(cells, others) {
  const excluded = new Set(others.map(String));
  return cells.filter((cell) => !excluded.has(String(cell)));
}

/** One of an undecided cell's two layouts; `name` is "with_mine" or "without_mine". */
export function layoutLooks(why, name) {
  const sheet = new Sheet(why.board);
  sheet.looks = sheet.looks.map((row) => row.map((look) => (look === PLAIN["?"] ? CLEAR : look)));
  sheet.cover(why[name], SUPPOSED);
  const changed = [...without(why.with_mine, why.without_mine), ...without(why.without_mine, why.with_mine)];
  sheet.mark(without(changed, [why.cell]), "differs", "differs in the other layout");
  sheet.mark([why.cell], "asked", "explained");
  return sheet.looks;
}

// --- The colours of probabilities
// Each hundredth has a shade, mixed from the theme's colours in the same way as for the server's pictures.
// Cells name their shade by a CSS variable, so they follow a change of theme without being drawn again.

const STOPS = 5;
// Above this luminance black has the greater contrast, and below it white. Neither falls under 4.5:1.
const MIDTONE = 0.179;

const channels = (colour) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));

function mix(stops, hundredths) {
  const place = (hundredths * (STOPS - 1)) / 100;
  const below = Math.min(Math.floor(place), STOPS - 2);
  return stops[below].map((low, index) => round(low + (stops[below + 1][index] - low) * (place - below)));
}

function luminance(colour) {
  const [red, green, blue] = colour.map((value) => ((value / 255 + 0.055) / 1.055) ** 2.4);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

function defineShades() {
  const root = document.documentElement;
  const theme = getComputedStyle(root);
  const stops = Array.from({ length: STOPS }, (_, stop) => channels(theme.getPropertyValue(`--risk-${stop}`).trim()));
  for (let hundredths = 0; hundredths <= 100; hundredths++) {
    const fill = mix(stops, hundredths);
    root.style.setProperty(`--shade-${hundredths}`, `rgb(${fill})`);
    root.style.setProperty(`--on-shade-${hundredths}`, `var(--on-${luminance(fill) > MIDTONE ? "bright" : "dim"})`);
  }
}

/** The fill for a chance, and the ink that can be read on it. */
export function shade(chance) {
  const hundredths = round(100 * chance);
  return { fill: `var(--shade-${hundredths})`, ink: `var(--on-shade-${hundredths})` };
}

defineShades();
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", defineShades);
