// Lays out the player's cards, in as many rows as it takes to leave each a finger's width.

import { cardFace } from "./cards.js";
import { all, byId, html, redraw } from "./dom.js";

const FINGER = 44;
const ROW_STEP = 58;
const RAISE = 14; // Room above the first row; felt.css lifts a playable card by less.

const place = byId("hand");
/** @type {Map<string, HTMLButtonElement>} */
let shown = new Map();

/**
 * A card keeps its element while it is held, so it slides to its new place and keeps the focus.
 * @param {Play} play @param {(card: HeldCard, click: MouseEvent) => void} choose
 * @returns the cards that were not there before
 */
export function showHand(play, choose) {
  const before = shown;
  shown = new Map();
  for (const card of play.hand) {
    let key = `${play.deal} ${card.id}`;
    while (shown.has(key)) key += "'";
    const button = before.get(key) ?? html("button", { class: "card", "data-card": card.id });
    redraw(button, card.marks, () => [cardFace(card)]);
    const isPlayable = card.ways.length > 0;
    button.classList.toggle("playable", isPlayable);
    button.classList.remove("hinted");
    const words = [card.name, ...card.marks, ...(isPlayable ? ["playable"] : [])];
    button.setAttribute("aria-label", words.join(", "));
    button.onclick = (click) => choose(card, click);
    shown.set(key, button);
  }
  const hadFocus = place.contains(document.activeElement);
  for (const [key, button] of before) if (!shown.has(key)) button.remove();
  [...shown.values()].forEach((button, index) => {
    if (place.children[index] !== button) place.insertBefore(button, place.children[index] ?? null);
  });
  place.classList.toggle("on-turn", play.is_own_turn);
  place.hidden = play.own_seat === null;
  arrange();
  if (hadFocus && !place.contains(document.activeElement)) place.focus();
  return [...shown].filter(([key]) => !before.has(key)).map(([, button]) => button);
}

/** @param {string} id */
export const heldCard = (id) => all(".card", place).find((button) => button.dataset.card === id);

function arrange() {
  const cards = [...shown.values()];
  if (!cards.length || !place.clientWidth) return;
  const { offsetWidth: width, offsetHeight: height } = cards[0];
  const room = place.clientWidth - width - 16;
  const rows = Math.ceil(cards.length / (Math.floor(room / FINGER) + 1));
  const across = Math.ceil(cards.length / rows);
  const step = Math.min(width + 6, room / Math.max(1, across - 1));
  cards.forEach((card, index) => {
    const row = Math.floor(index / across);
    const inRow = Math.min(across, cards.length - row * across);
    card.style.left = `${8 + (room - step * (inRow - 1)) / 2 + step * (index % across)}px`;
    card.style.top = `${RAISE + row * ROW_STEP}px`;
  });
  place.style.height = `${RAISE + (rows - 1) * ROW_STEP + height + 10}px`;
  place.classList.toggle("scrolls", rows > 2);
}

addEventListener("resize", arrange);

// Left and Right move along the raised cards from anywhere on the table, and Enter plays.
addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter") event.preventDefault();
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const target = /** @type {HTMLElement} */ (event.target);
  if (!step || event.altKey || event.metaKey || target.closest("input, select")) return;
  const choices = target.closest("dialog")
    ? all("#ways[open] #way-tiles button")
    : all(".card.playable, #stock.playable");
  const at = choices.indexOf(target);
  choices.at(at < 0 ? Math.min(step, 0) : (at + step) % choices.length)?.focus();
});
