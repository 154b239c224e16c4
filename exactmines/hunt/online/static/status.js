// Where a game stands, in words: a headline and a line below it.

import { counted, place, sentence } from "../../static/words.js";

// Keeps a name in a right-to-left script from reordering the sentence around it.
const isolated = (name) => `\u2068${name}\u2069`;

function result({ role, ending, reason, mine, gave_up: quitter }, opponent) {
  const where = mine ? `The mine was at ${place(mine)}.` : "";
  if (quitter) return [`${quitter === role ? "You" : opponent} gave up`, where];
  if (!ending) return ["The game was abandoned", sentence(reason)];
  const found = `found it in ${counted(ending.clicks, "click")}`;
  const deed = ending.won ? found : `ran ${ending.outcome}`;
  return [`${role === "bomber" ? opponent : "You"} ${deed}`, where];
}

function task({ role, phase, paused }, opponent) {
  if (paused) return ["Your solo game goes on", "Its clock starts again at your next click."];
  if (phase === "ready") return ["Find the mine", "Click a cell to start. The nearer, the stronger the signal."];
  if (role === "solo") return ["Find the mine", "The nearer your click, the stronger the signal."];
  if (role === "bomber") {
    return phase === "placing"
      ? ["Place the mine", `Choose the cell that ${opponent} must find.`]
      : [`${opponent} is hunting`, "Only you can see the mine."];
  }
  return phase === "placing"
    ? [`${opponent} is placing the mine`, "Your clock starts once it is hidden."]
    : ["Find the mine", `${opponent} hid it, and is watching.`];
}

/** Why the opponent will not read a message now, if so. */
export function presence({ opponent, opponent_online: online, opponent_left: left }) {
  if (left) return `${isolated(opponent)} has left the chat, and will see new messages only if you meet again.`;
  return online ? "" : `${isolated(opponent)} is offline, and will see new messages on coming back.`;
}

export function status(game) {
  const opponent = isolated(game.opponent);
  if (game.phase === "over") return result(game, opponent);
  const [headline, detail] = task(game, opponent);
  return [headline, game.opponent && !game.opponent_online ? `${opponent} is offline, and may rejoin.` : detail];
}
