// What each cell shows. A look is { kind, text, label, fill?, ink? }: CSS classes, writing, spoken name and colours.

import { unsureCells } from "./position.js";
import { percent } from "./scale.js";
import { shade } from "./shades.js";
import { knownAfter } from "./steps.js";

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

/** The looks of a whole board, laid on in coats. */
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
  if (answer) layAnswer(sheet, answer);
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

function layAnswer(sheet, answer) {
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
  // A set that is not minimal may hold most of the board, blameless clues included. A wrong total is no clue's fault.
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
