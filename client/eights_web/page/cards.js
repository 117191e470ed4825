// Makes cards. Each fills its parent, and cards.css gives a small one the plainer of its two faces.

import { JESTERS_CAP } from "./art/courts.js";
import { at, canvas, draw, moved, pip, shared } from "./art/drawing.js";
import { back, cornerIndex, fullFace, plainFace } from "./art/faces.js";
import { badge } from "./art/marks.js";
import { html, svg } from "./dom.js";

/** @param {Card} card */
export function cardFace(card) {
  const full = shared(card.id, () => fullFace(card));
  const plain = shared(`plain-${card.id}`, () => plainFace(card));
  full.classList.add("full");
  plain.classList.add("plain");
  const badges = card.marks.map((mark, index) => at(-49, 33 * index - 2, 1, badge(mark)));
  return html(
    "span",
    { class: `face suit-${card.suit ?? "none"}` },
    canvas("", 136, 192, full, plain, svg("g", { class: "badges" }, ...badges)),
  );
}

/** For a card that stands alone, so that a screen reader names it. @param {Card} card */
export const namedCard = (card) =>
  html("span", { role: "img", "aria-label": card.name }, cardFace(card));

export const cardBack = () =>
  html("span", { class: "back" }, canvas("", 136, 192, shared("back", back)));

const EIGHT = `
ink/0 M0-46a29 29 0 0 1 22 48A34 34 0 1 1-22 2 29 29 0 0 1 0-46z
gold/0 M0-43a26 26 0 0 1 18 45A31 31 0 1 1-18 2 26 26 0 0 1 0-43z
white 0 -17 14
white 0 28 17`;

/** The suit and the tilt of each card of the logo, from the back. @type {[Suit, number][]} */
const FAN = [
  ["C", -36],
  ["H", 36],
  ["D", -15],
  ["S", 15],
];

/** An eight in a jester's cap, before the four eights. */
export function logo() {
  const fan = FAN.map(([suit, tilt]) =>
    svg(
      "g",
      { class: `suit-${suit}`, transform: `rotate(${tilt} 0 150)translate(0 -14)` },
      svg("rect", { x: -68, y: -96, width: 136, height: 192, rx: 12, fill: "#fffdf8" }),
      at(tilt < 0 ? 14 : 99, 14, 1.15, cornerIndex("8", suit)),
    ),
  );
  const cap = moved("translate(4 -40)rotate(9)scale(1.25)", draw(JESTERS_CAP));
  const eight = [draw(EIGHT), pip("H", 0, -16, 18, "#c4202f"), pip("S", 0, 27, 23, "#2a2233"), cap];
  return canvas("logo", 420, 280, ...fan, at(0, 26, 1.7, ...eight));
}
