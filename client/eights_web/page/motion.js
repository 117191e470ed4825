// Flies cards across the table. It only decorates: the table is already drawn as it now stands.

import { cardBack } from "./cards.js";
import { all, byId } from "./dom.js";
import { heldCard } from "./hand.js";

const FLIGHT = { duration: 340, easing: "cubic-bezier(.2,.7,.2,1)" };
const MOST_FLYING = 5;
const wantsCalm = matchMedia("(prefers-reduced-motion: reduce)");

/** The transform that would put `card` at `place`. @param {Element} card @param {DOMRect} place */
function towards(card, place) {
  const own = card.getBoundingClientRect();
  const x = place.x + place.width / 2 - own.x - own.width / 2;
  const y = place.y + place.height / 2 - own.y - own.height / 2;
  return { translate: `${x}px ${y}px`, scale: `${Math.min(1.3, place.height / own.height)}` };
}

/** @param {Element | null} card @param {DOMRect | undefined} from */
function arrive(card, from, delay = 0) {
  if (!card || !from) return;
  const frames = [towards(card, from), { translate: "0 0", scale: "1" }];
  card.animate(frames, { ...FLIGHT, delay, fill: "backwards" });
}

/** @param {number} seat */
const placeOf = (seat) => all(`#seats [data-seat="${seat}"] .held`)[0]?.getBoundingClientRect();

/** @param {number} seat @param {number} count */
function dealTo(seat, count) {
  const place = placeOf(seat);
  for (let index = 0; place && index < Math.min(count, MOST_FLYING); index++) {
    const back = byId("stock").appendChild(cardBack());
    const flight = back.animate([{}, towards(back, place)], { ...FLIGHT, delay: 70 * index });
    flight.onfinish = flight.oncancel = () => back.remove();
  }
}

/**
 * Call it before the table is redrawn, and what it returns after.
 * @param {Motion[]} motions
 * @returns {(play: Play, newCards: Element[]) => void}
 */
export function prepareMotions(motions) {
  if (wantsCalm.matches || document.hidden || !motions.length) return () => {};
  const played = motions.flatMap((motion) => (motion.kind === "play" ? [motion] : [])).pop();
  const from =
    played && (placeOf(played.seat) ?? heldCard(played.card.id)?.getBoundingClientRect());
  return (play, newCards) => {
    const stock = byId("stock").getBoundingClientRect();
    arrive(byId("pile").lastElementChild, from);
    newCards.forEach((card, index) => arrive(card, stock, 45 * Math.min(index, 8)));
    for (const motion of motions) {
      if (motion.kind === "draw") dealTo(motion.seat, motion.count);
      if (motion.kind === "deal") play.seats.forEach((seat, number) => dealTo(number, seat.cards));
    }
  };
}
