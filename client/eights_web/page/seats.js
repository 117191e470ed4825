// Seats the players round the table, and shows what happens to one, or what they say, at their seat.

import { markIcon } from "./art/marks.js";
import { portrait } from "./art/portraits.js";
import { cardBack, namedCard } from "./cards.js";
import { all, byId, html, redraw } from "./dom.js";
import { tr } from "./language.js";

const MOST_BACKS = 6;
const ON_EACH_FLANK = [0, 0, 0, 1, 1, 1, 2, 2]; // By the number of players who face the near seat.
const MOST_SHOUTS = 3;

/** Play goes clockwise from the near seat, which is the reader's if they have one. @param {Play} play */
export function showSeats(play) {
  const { seats, own_seat: own } = play;
  const [near, ...others] = seats.map((_, step) => ((own ?? 0) + step) % seats.length);
  const flank = ON_EACH_FLANK[others.length];
  const sides = {
    near: own === null ? [near] : [],
    left: others.slice(0, flank),
    far: others.slice(flank, others.length - flank),
    right: others.slice(others.length - flank),
  };
  const source = [seats, play.turn, play.debt, own];
  byId("seats").classList.toggle("crowded", others.length > 4);
  redraw(byId("seats"), source, () =>
    Object.entries(sides).map(([side, numbers]) =>
      html("div", { class: `side ${side}` }, ...numbers.map((each) => seatElement(play, each))),
    ),
  );
  redraw(byId("own"), source, () => [own !== null && seatElement(play, own)]);
}

/** @param {Play} play @param {number} number */
function seatElement(play, number) {
  const seat = play.seats[number];
  const isOnTurn = number === play.turn;
  const backs = Array.from({ length: Math.min(seat.cards, MOST_BACKS) }, cardBack);
  backs.forEach((back, index) => back.style.setProperty("--fan", String(index)));
  const name = html("bdi", { class: "name" }, seat.name);
  // A name is never cut short, since two may differ only at the end. A long one is set smaller.
  const lengths = [seat.name.length / 2, ...seat.name.split(" ").map((word) => word.length)];
  name.style.setProperty("--letters", String(Math.max(...lengths)));
  const shown = number === play.own_seat ? [] : (seat.shown ?? []);
  const made = html(
    "div",
    {
      class: `seat player-${seat.look.colour}`,
      role: "listitem",
      "data-seat": number,
      "aria-current": isOnTurn && "true",
    },
    html(
      "div",
      { class: "plate" },
      name,
      html("small", { class: "score" }, seat.score),
      ...seat.notes.map((note) => html("small", { class: "status" }, note)),
    ),
    html(
      "div",
      { class: "figure" },
      html("span", { class: "held" }, ...backs),
      portrait(seat.look),
      !seat.is_out && html("b", { class: "count", "aria-hidden": "true" }, String(seat.cards)),
      !seat.is_out &&
        html("span", { class: "unseen" }, tr("Cards held: {number}", { number: seat.cards })),
      isOnTurn && play.debt > 0 && markIcon(`+${play.debt}`),
      seat.is_on_last_card &&
        html(
          "small",
          { class: "last-card" },
          tr("Last card!", { context: "badge on a seat; very short" }),
        ),
    ),
    shown.length > 0 && html("div", { class: "shown" }, ...shown.map(namedCard)),
  );
  made.classList.toggle("away", seat.is_away);
  made.classList.toggle("out", seat.is_out);
  return made;
}

/** @param {number} seat */
export const placeOf = (seat) =>
  all(`#board [data-seat="${seat}"] .portrait`)[0]?.getBoundingClientRect();

/** Shows `content` at a seat for a while. @param {number} seat @param {HTMLElement} content @param {number} ms */
export function shout(seat, content, ms) {
  const [place, layer] = [placeOf(seat), byId("shouts")];
  if (!place?.width) return;
  const stack =
    all(`[data-at="${seat}"]`, layer)[0] ?? layer.appendChild(html("div", { "data-at": seat }));
  stack.append(content);
  if (stack.childElementCount > MOST_SHOUTS) stack.firstElementChild?.remove();
  const room = layer.getBoundingClientRect();
  /** @param {number} centre @param {number} size @param {number} length */
  const within = (centre, size, length) =>
    `${Math.max(0, Math.min(centre - size / 2, length - size))}px`;
  stack.style.left = within(place.x + place.width / 2 - room.x, stack.offsetWidth, room.width);
  stack.style.top = within(place.y + place.height / 2 - room.y, stack.offsetHeight, room.height);
  setTimeout(() => content.remove(), ms);
}
