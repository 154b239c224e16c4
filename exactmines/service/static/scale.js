// Chances as colours and as words: the twin of render/scale.py, and of `percent` in render/chances.py.

export const STOPS = ["#fff7bc", "#fec44f", "#ec7014", "#993404", "#662506"];

const channels = (colour) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));

/** Halves go to the even number, as in Python, so that the page and its SVG agree. */
const round = (value) => (value % 1 === 0.5 ? 2 * Math.round(value / 2) : Math.round(value));

const SHADES = Array.from({ length: 101 }, (_, hundredths) => {
  const place = (hundredths * (STOPS.length - 1)) / 100;
  const below = Math.min(Math.floor(place), STOPS.length - 2);
  const high = channels(STOPS[below + 1]);
  const mixed = channels(STOPS[below]).map((low, index) => round(low + (high[index] - low) * (place - below)));
  const [red, green, blue] = mixed.map((value) => ((value / 255 + 0.055) / 1.055) ** 2.4);
  return {
    fill: `#${mixed.map((value) => value.toString(16).padStart(2, "0")).join("")}`,
    ink: 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.179 ? "#000000" : "#ffffff",
  };
});

/** The fill for a chance, and the ink that can be read on it. */
export const shade = (chance) => SHADES[round(100 * chance)];

/** The chance of a cell that is not forced, so never 0% or 100%. */
export function percent(chance, places = 0) {
  const least = 10 ** -places;
  const shown = round(100 * chance * 10 ** places) / 10 ** places;
  if (shown === 0) return `<${least.toFixed(places)}%`;
  return shown === 100 ? `>${(100 - least).toFixed(places)}%` : `${shown.toFixed(places)}%`;
}
