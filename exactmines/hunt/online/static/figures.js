// Chances and scores as text.

import { percent as uncertain } from "../../static/scale.js";

/** Only a certainty is shown as 0% or 100%. */
export const percent = (chance) => (chance === 0 || chance === 1 ? `${100 * chance}%` : uncertain(chance, 1));

export const points = (score) => score.toFixed(1);
