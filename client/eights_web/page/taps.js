// Tells a tap that was meant from one that was not.

const SETTLE_MS = 350; // A finger that lands this soon after a change was aimed at what was before.
const LONGEST_PRESS_MS = 700; // Longer is a thumb at rest.
const FARTHEST_SLIDE = 14;

let changedAt = -Infinity;
/** @type {{at: number, x: number, y: number, isAlone: boolean} | null} */
let press = null;

// An event's own time says when the finger moved, however late a busy phone hands it over.
addEventListener(
  "pointerdown",
  (event) => {
    press = { at: event.timeStamp, x: event.clientX, y: event.clientY, isAlone: event.isPrimary };
  },
  { capture: true },
);

/** What can be tapped has just changed or moved. */
export function noteChange() {
  changedAt = performance.now();
}

/** @param {MouseEvent} click */
export function isMeant(click) {
  const last = press;
  press = null;
  if (click.detail === 0 || !last) return true; // A key, or a screen reader.
  return (
    last.isAlone &&
    last.at - changedAt > SETTLE_MS &&
    click.timeStamp - last.at < LONGEST_PRESS_MS &&
    Math.hypot(click.clientX - last.x, click.clientY - last.y) < FARTHEST_SLIDE
  );
}
