// Where a game stands, in words: a headline and a line below it.

import { counted, place, sentence } from "../../static/words.js";

// Keeps a name in a right-to-left script from reordering the sentence around it.
const isolated = (name) => `\u2068${name}\u2069`;

function result({ role, ending, reason, mine }, opponent) {
  const where = mine ? `The mine was at ${place(mine)}.` : "";
  if (reason || !ending) return ["The game was abandoned", `${reason ? sentence(reason) : ""} ${where}`];
  const found = `found it in ${counted(ending.clicks, "click")}`;
  const deed = ending.won ? found : ending.outcome === "given up" ? "gave up" : `ran ${ending.outcome}`;
  return [`${role === "bomber" ? opponent : "You"} ${deed}`, where];
}

function task({ role, phase }, opponent) {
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

export function status(game) {
  const opponent = isolated(game.opponent);
  if (game.phase === "over") return result(game, opponent);
  const [headline, detail] = task(game, opponent);
  return [headline, game.opponent && !game.opponent_online ? `${opponent} is offline, and may rejoin.` : detail];
}
