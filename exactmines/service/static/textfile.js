// A position as a file in the plain format. The format has no word for "Check my flags", so a comment carries it.

import { asText } from "./position.js";

const CHECK_FLAGS = "# Check my flags: solve with --ignore-flags";

export const toText = (position) => (position.checkFlags ? `${CHECK_FLAGS}\n` : "") + asText(position);

export const asksToCheckFlags = (text) => text.split(/[\r\n]/).some((line) => line.trim() === CHECK_FLAGS);
