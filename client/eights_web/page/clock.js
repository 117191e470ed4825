// Counts a turn's time down.

import { byId } from "./dom.js";

const LOW_SECONDS = 5;
let ticker = 0;

/** @param {Clock | null} clock */
export function showClock(clock) {
  const place = byId("clock");
  clearInterval(ticker);
  place.hidden = !clock;
  if (!clock) return;
  const ends = performance.now() + 1000 * (clock.left ?? clock.seconds);
  const tick = () => {
    const left = Math.max(0, (ends - performance.now()) / 1000);
    // If no page saw the turn begin, only the most that can be left is known, and no ring is drawn.
    place.textContent = `${clock.left === null ? "<" : ""}${Math.ceil(left)}`;
    place.style.setProperty("--left", `${clock.left === null ? 0 : (100 * left) / clock.seconds}%`);
    place.classList.toggle("low", left <= LOW_SECONDS);
  };
  tick();
  ticker = setInterval(tick, 200);
}
