// Cells, counts and chances as text, for both pages.

export const place = ([row, col]) => `(${row}, ${col})`;
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export function places(cells, most = 4) {
  const named = cells.slice(0, most).map(place).join(", ");
  return cells.length > most ? `${named} and ${cells.length - most} more` : named;
}

/** A message of the server's, which may be a mere clause, as a sentence. */
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1) + (/[.?:]$/.test(text) ? "" : ".");

/** Keeps a name in a right-to-left script from reordering the sentence around it. */
export const isolated = (name) => `\u2068${name}\u2069`;

/** Keep each sum and each pair of coordinates on one line. A line may break after a hyphen, but not after a minus. */
export function unbroken(text) {
  const glued = (part) => part.replaceAll(" ", "\u00a0").replaceAll("-", "−");
  return text.replace(/\d( [-=] \d+)+|\(\d+, \d+\)/g, glued);
}

/** Halves go to the even number, as in Python, so that the page and its SVG agree. */
export const round = (value) => (value % 1 === 0.5 ? 2 * Math.round(value / 2) : Math.round(value));

/** The chance of a cell that is not forced, so never 0% or 100%. It must agree with `percent` in Python. */
export function percent(chance, places = 0) {
  const least = 10 ** -places;
  const shown = round(100 * chance * 10 ** places) / 10 ** places;
  if (shown === 0) return `<${least.toFixed(places)}%`;
  return shown === 100 ? `>${(100 - least).toFixed(places)}%` : `${shown.toFixed(places)}%`;
}

/** Any chance, to one decimal place. Only a certainty is shown as 0% or 100%. */
export const percentOrCertain = (chance) => (chance === 0 || chance === 1 ? `${100 * chance}%` : percent(chance, 1));
