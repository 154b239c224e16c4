// The rules for playing alone: those of the solo game on show, or else of the next.

import { byId } from "../../static/dom.js";
import { soloRules } from "./memory.js";
import { on } from "./socket.js";
import { isLive } from "./state.js";

const form = byId("rules");
const inputs = [...form.querySelectorAll("input")];
let rules = null;
let shownGame;

const read = (property) => Object.fromEntries(inputs.map((input) => [input.name, Number(input[property])]));

function choose(next) {
  rules = next;
  soloRules.set(next);
}

function fill() {
  for (const input of inputs) input.value = rules[input.name];
}

/** The last settings that were valid, or null before the server has named the defaults. */
export const chosenRules = () => rules;

export function settingsAreValid() {
  byId("settings").open ||= !form.checkValidity();
  return form.reportValidity();
}

export function showSettings(game) {
  const solo = game?.role === "solo";
  if (solo && game.id !== shownGame) {
    choose(game.rules);
    fill();
  }
  shownGame = game?.id;
  for (const control of form.elements) control.disabled = solo ? isLive(game) : Boolean(game);
}

export function onSettings(changed) {
  const adopt = (next) => {
    choose(next);
    changed();
  };
  form.onchange = () => form.reportValidity() && adopt(read("value"));
  form.onreset = () => adopt(read("defaultValue"));
}

on("hello", ({ rules: defaults, limits }) => {
  for (const input of inputs) {
    input.defaultValue = defaults[input.name];
    input.max = limits[input.name] ?? limits.side;
  }
  if (rules) return;
  rules = soloRules.get() ?? defaults;
  fill();
});
