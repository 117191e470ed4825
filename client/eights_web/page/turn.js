// Turns taps and keys into moves. Every move comes from the bridge, and names the update that it
// answers.

import { toast } from "./dialogs.js";
import { all, byId, html, icon, lineElement, redraw } from "./dom.js";
import { heldCard } from "./hand.js";
import { tab } from "./identity.js";
import { tr } from "./language.js";
import { buttonElements, isMeant, noteChange } from "./taps.js";

const SLOW_MS = 500; // Most moves are answered sooner, and need no words.
const LOW_SECONDS = 5;
let ticker = 0;

/** @param {Play} play */
const updateOf = (play) => `${play.deal} ${play.seq}`;

export class Turn {
  /** @type {Play | null} */
  #play = null;
  #isAnswered = false;
  #slowTimer = 0;
  #send;

  /** @param {(message: Outgoing) => boolean} send */
  constructor(send) {
    this.#send = send;
    // index.html has what only a live table needs, for the board that felt.js has laid.
    byId("turn-bar").append(...["call-advice", "sending", "clock", "turn-buttons"].map(byId));
    byId("turn-bar").before(byId("ways"), byId("lesson"));
    byId("hand").after(byId("reactions"));
    byId("hand").onclick = (click) => this.#choose(click);
    byId("stock").onclick = (click) => this.#draw(click);
    byId("pass").onclick = (click) => isMeant(click) && this.#move("pass", byId("pass"));
    byId("hint").onclick = () => send({ type: "hint" });
    byId("call").onclick = () => this.#call();
    byId("keep-card").onclick = closeWays;
    addEventListener("keydown", followKey);
  }

  /** After the felt has been drawn. @param {Play} play @param {HTMLElement[]} newCards */
  show(play, newCards) {
    const before = this.#play;
    if (play === before) return;
    this.#play = play;
    if (!before || updateOf(before) !== updateOf(play) || before.is_own_turn !== play.is_own_turn) {
      this.allowRetry();
      closeWays();
      noteChange();
      for (const card of all("#hand .card")) card.classList.remove("hinted", "pointed-at");
      all("#hand.scrolls .playable")[0]?.scrollIntoView({ block: "nearest" });
    }
    byId("pass").hidden = !play.can_pass;
    this.#showCall(play);
    byId("hint").hidden = !play.can_hint;
    byId("stock").classList.toggle("playable", play.can_draw);
    byId("stock").classList.toggle("only-move", this.#mustDraw());
    byId("stock").toggleAttribute("data-repeats", this.#mustDraw());
    // The keyboard goes on from a stock that has nothing more to give.
    if (!play.can_draw && byId("stock").matches(":focus-visible"))
      newCards.find((card) => card.classList.contains("playable"))?.focus();
  }

  /** After a refusal or a break, the move that was sent may not have counted. */
  allowRetry() {
    this.#isAnswered = false;
    clearTimeout(this.#slowTimer);
    byId("sending").hidden = true;
    for (const each of all("#felt .sent")) each.classList.remove("sent");
  }

  /** @param {NonNullable<Message["hint"]>} hint */
  showHint(hint) {
    if (hint.seq !== this.#play?.seq) return;
    if (hint.card) heldCard(hint.card)?.classList.add("hinted");
    for (const card of all("#hand .card"))
      card.classList.toggle("pointed-at", hint.points_at.includes(card.dataset.card ?? ""));
    toast(lineElement(hint.line));
  }

  /** A call cannot be taken back, and the tab keeps it through a pause or a reload. */
  #call() {
    if (!this.#play) return;
    tab.set("called", updateOf(this.#play));
    this.#showCall(this.#play);
  }

  /** @param {Play} play */
  #showCall(play) {
    const hasCalled = this.#hasCalled();
    byId("call").hidden = byId("call-advice").hidden = !play.can_call;
    byId("call").setAttribute("aria-pressed", String(hasCalled));
    // Translators: {button} is "Last card!". This should fit one line on a small phone.
    const callFirst = tr("Tap “{button}” before you play.", { button: tr("Last card!") });
    byId("call-advice").textContent = hasCalled ? play.advice : callFirst;
  }

  #hasCalled() {
    return this.#play !== null && tab.get("called") === updateOf(this.#play);
  }

  #mustDraw() {
    const play = this.#play;
    return Boolean(
      play?.can_draw && !play.can_pass && play.hand.every((card) => !card.ways.length),
    );
  }

  /** @param {MouseEvent} click */
  #draw(click) {
    // With nothing else to do, drawing is never a mistake, so it may be as quick as a finger is.
    if (!isMeant(click) && !this.#mustDraw()) return;
    if (this.#play?.can_draw) this.#move("draw", byId("stock"));
    else if (this.#play?.own_seat !== null) this.#send({ type: "why_not", move: "draw" });
  }

  /** @param {MouseEvent} click */
  #choose(click) {
    const button = all("#hand .card").find((each) => click.composedPath().includes(each));
    const card = this.#play?.hand.find((each) => each.id === button?.dataset.card);
    if (!button || !card || !isMeant(click) || this.#isAnswered) return;
    closeWays();
    if (card.ways.length === 0) this.#send({ type: "why_not", move: card.id });
    else if (card.ways.length === 1) this.#playCard(card.ways[0], button);
    else this.#askHow(card, button);
  }

  /** @param {HeldCard} card @param {HTMLElement} button */
  #askHow(card, button) {
    byId("ways-title").textContent = card.ways[0].suit ? tr("Name a suit") : card.name;
    const tiles = card.ways.map((way) => {
      const tile = html(
        "button",
        { class: way.suit ? `way suit-${way.suit}` : "way" },
        way.suit && icon(`suit-${way.suit}`),
        html("b", {}, way.label),
        html("small", {}, way.detail),
      );
      tile.onclick = (click) => isMeant(click) && this.#playCard(way, button);
      return tile;
    });
    byId("way-tiles").replaceChildren(...tiles);
    byId("ways").hidden = false;
    byId("ways").focus();
    button.classList.add("chosen");
    noteChange();
  }

  /** @param {Way} way @param {HTMLElement} button */
  #playCard(way, button) {
    this.#move((this.#hasCalled() && way.called) || way.move, button);
  }

  /** @param {string} move @param {HTMLElement} tapped */
  #move(move, tapped) {
    closeWays();
    if (!this.#play || this.#isAnswered) return;
    this.#isAnswered = this.#send({ type: "move", move, seq: this.#play.seq });
    if (!this.#isAnswered) return;
    tapped.classList.add("sent");
    this.#slowTimer = setTimeout(() => (byId("sending").hidden = false), SLOW_MS);
  }
}

function closeWays() {
  const [chosen] = all("#hand .chosen");
  if (byId("ways").contains(document.activeElement)) chosen?.focus();
  chosen?.classList.remove("chosen");
  byId("ways").hidden = true;
}

/** Left and Right move along the choices from anywhere, and Enter plays. @param {KeyboardEvent} event */
function followKey(event) {
  if (event.repeat && event.key === "Enter") event.preventDefault();
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.altKey || event.metaKey || target.closest("input, select, dialog")) return;
  if (event.key === "Escape") closeWays();
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!step) return;
  const choices = all(byId("ways").hidden ? ".card.playable, #stock.playable" : ".way");
  const at = choices.indexOf(target);
  choices.at(at < 0 ? Math.min(step, 0) : (at + step) % choices.length)?.focus();
}

/** On one's own turn the bar is needed for that. @param {Play} play @param {Button[]} steps @param {Send} send */
export function showTableButtons(play, steps, send) {
  const buttons = play.turn === null || play.is_own_turn ? [] : [...play.buttons, ...steps];
  redraw(byId("table-buttons"), buttons, () => buttonElements(buttons, send));
}

/** Counts a turn's time down. @param {Clock | null} clock */
export function showClock(clock) {
  const place = byId("clock");
  clearInterval(ticker);
  place.hidden = !clock;
  if (!clock) return;
  const ends = performance.now() + 1000 * clock.left;
  const tick = () => {
    const left = Math.max(0, (ends - performance.now()) / 1000);
    place.textContent = String(Math.ceil(left));
    place.style.setProperty("--left", `${(100 * left) / clock.seconds}%`);
    place.classList.toggle("low", left <= LOW_SECONDS);
  };
  tick();
  ticker = setInterval(tick, 200);
}
