// Chances in words: the twin of `percent` in render/chances.py.

/** Halves go to the even number, as in Python, so that the page and its SVG agree. */
export const round = (value) => (value % 1 === 0.5 ? 2 * Math.round(value / 2) : Math.round(value));

/** The chance of a cell that is not forced, so never 0% or 100%. */
export function percent(chance, places = 0) {
  const least = 10 ** -places;
  const shown = round(100 * chance * 10 ** places) / 10 ** places;
  if (shown === 0) return `<${least.toFixed(places)}%`;
  return shown === 100 ? `>${(100 - least).toFixed(places)}%` : `${shown.toFixed(places)}%`;
}
