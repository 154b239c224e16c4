// The scale of probabilities: a shade for each hundredth, mixed from the theme's stops as render/scale.py mixes them.
// Cells name their shade by a variable, so they follow a change of theme without being drawn again.

import { round } from "./scale.js";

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
