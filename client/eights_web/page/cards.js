// Draws cards. All that matters is in the top left corner, which stays visible in a full hand.

import { html, svg } from "./dom.js";

/** @param {string} name @param {number} x @param {number} y @param {number} size @param {string} style */
const symbol = (name, x, y, size, style = "") =>
  svg("use", { href: `#${name}`, x, y, width: size, height: size, class: style });

/** @param {string} mark @param {number} index */
function badge(mark, index) {
  const [x, y] = index ? [14, 60] : [34, 38];
  const sign = document.getElementById(`mark-${mark}`)
    ? symbol(`mark-${mark}`, x - 6.5, y - 6.5, 13)
    : svg("text", { x, y: y + 3.5 }, mark.slice(0, 3));
  return svg("g", { class: "badge" }, svg("circle", { cx: x, cy: y, r: 9 }), sign);
}

/** @param {Card} card */
function picture(card) {
  if (!card.suit) {
    return [svg("text", { x: 5, y: 18, class: "word" }, card.rank), symbol("joker", 20, 51, 40)];
  }
  const pip = `suit-${card.suit}`;
  const isWide = card.rank.length > 1;
  const corner = [
    svg("text", { x: isWide ? 3 : 6, y: 25, class: isWide ? "rank wide" : "rank" }, card.rank),
    symbol(pip, 6, 30, 16),
  ];
  if (!document.getElementById(`court-${card.rank}`)) return [...corner, symbol(pip, 26, 53, 36)];
  return [...corner, symbol(`court-${card.rank}`, 31, 42, 30, "crown"), symbol(pip, 34, 67, 24)];
}

/** @param {Card} card */
export const cardFace = (card) =>
  html(
    "span",
    { class: `face suit-${card.suit ?? "none"}` },
    svg(
      "svg",
      { viewBox: "0 0 68 96", "aria-hidden": "true" },
      ...picture(card),
      ...card.marks.map(badge),
    ),
  );

export const cardBack = () => html("span", { class: "back" });

/** The four eights of the title. */
export const emblem = () =>
  /** @type {Suit[]} */ (["C", "D", "S", "H"]).map((suit) =>
    cardFace({ id: "", rank: "8", suit, name: "", marks: [] }),
  );
