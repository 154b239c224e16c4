// The signal bar, the clicks left and the clock. The clock is for show: the server keeps the real one.

import { byId, element } from "../../static/dom.js";

const TICK_MS = 200;
const HURRY_SECONDS = 10;
let ticking;

function showSignal(signal, steps) {
  byId("signal").textContent = `${signal ?? "–"} of ${steps}`;
  const step = (_, index) => element("i", { className: index < signal ? "lit" : "" });
  byId("bar").replaceChildren(...Array.from({ length: steps }, step));
}

function showClock({ phase, paused, seconds_left: seconds, received }) {
  clearInterval(ticking);
  const timed = phase !== "over" && seconds !== null;
  const running = timed && phase !== "ready" && !paused;
  const tick = () => {
    const left = Math.max(0, Math.ceil(seconds - (running ? performance.now() - received : 0) / 1000));
    byId("clock").textContent = timed ? left : "–";
    byId("clock").classList.toggle("hurry", running && left <= HURRY_SECONDS);
  };
  tick();
  if (running) ticking = setInterval(tick, TICK_MS);
}

export function showGauges(game) {
  showSignal(game.clicks.at(-1)?.signal, game.rules.steps);
  byId("clicks-left").textContent = game.rules.clicks - game.clicks.length;
  showClock(game);
}
