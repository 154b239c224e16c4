// The rules of the next solo game.

import { byId } from "../../static/dom.js";
import { on } from "./socket.js";

const form = byId("rules");
const inputs = [...form.querySelectorAll("input")];
let rules;

const read = (property) => Object.fromEntries(inputs.map((input) => [input.name, Number(input[property])]));

/** The last settings that were valid. */
export const chosenRules = () => rules;

export function settingsAreValid() {
  byId("settings").open ||= !form.checkValidity();
  return form.reportValidity();
}

export function lockSettings(locked) {
  for (const control of form.elements) control.disabled = locked;
}

export function onSettings(changed) {
  const adopt = (next) => {
    rules = next;
    changed();
  };
  form.onchange = () => form.reportValidity() && adopt(read("value"));
  form.onreset = () => adopt(read("defaultValue"));
}

on("hello", ({ rules: defaults, limits }) => {
  for (const input of inputs) input.defaultValue = defaults[input.name];
  form.elements.width.max = form.elements.height.max = limits.side;
  for (const name of ["clicks", "seconds"]) form.elements[name].max = limits[name];
  rules ??= defaults;
});
