// Turns taps into moves. Every move comes from the bridge, and names the update that it answers.

import { closeDialog, openDialog, toast } from "./dialogs.js";
import { byId, html, icon, lineElement } from "./dom.js";
import { heldCard, showHand } from "./hand.js";
import { isMeant, noteChange } from "./taps.js";

export class Turn {
  /** @type {Play | null} */
  #play = null;
  #isAnswered = false;
  #isCalling = false;
  #send;

  /** @param {(message: Outgoing) => boolean} send */
  constructor(send) {
    this.#send = send;
    byId("stock").onclick = (click) => this.#draw(click);
    byId("pass").onclick = (click) => isMeant(click) && this.#move("pass");
    byId("hint").onclick = () => send({ type: "hint" });
    byId("call").onclick = () => this.#setCalling(!this.#isCalling);
  }

  /** @param {Play} play @returns the cards that are new in the hand */
  show(play) {
    const before = this.#play;
    this.#play = play;
    const isSameUpdate = before?.deal === play.deal && before.seq === play.seq;
    if (!isSameUpdate || before.is_own_turn !== play.is_own_turn) {
      this.#isAnswered = false;
      this.#setCalling(false);
      closeDialog("ways");
      noteChange();
    }
    byId("pass").hidden = !play.can_pass;
    byId("call").hidden = !play.can_call;
    byId("hint").hidden = !play.can_hint;
    byId("stock").classList.toggle("playable", play.can_draw);
    byId("stock").classList.toggle("only-move", this.#mustDraw());
    const newCards = showHand(play, (card, click) => isMeant(click) && this.#choose(card));
    // The keyboard goes on from a stock that has nothing more to give.
    if (!play.can_draw && byId("stock").matches(":focus-visible"))
      newCards.find((card) => card.classList.contains("playable"))?.focus();
    return newCards;
  }

  /** After a refusal or a break, the move that was sent may not have counted. */
  allowRetry() {
    this.#isAnswered = false;
  }

  /** @param {NonNullable<Message["hint"]>} hint */
  showHint(hint) {
    if (hint.seq !== this.#play?.seq) return;
    if (hint.card) heldCard(hint.card)?.classList.add("hinted");
    toast(lineElement(hint.line));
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
    if (this.#play?.can_draw) this.#move("draw");
    else if (this.#play?.own_seat !== null) this.#send({ type: "why_not", move: "draw" });
  }

  /** @param {HeldCard} card */
  #choose(card) {
    if (card.ways.length === 0) this.#send({ type: "why_not", move: card.id });
    else if (card.ways.length === 1) this.#playCard(card.ways[0]);
    else if (!this.#isAnswered) this.#askHow(card);
  }

  /** @param {HeldCard} card */
  #askHow(card) {
    byId("ways-title").textContent = card.ways[0].suit ? "Name a suit" : `The ${card.name}`;
    const tiles = card.ways.map((way) => {
      const tile = html(
        "button",
        { class: way.suit ? `way suit-${way.suit}` : "way" },
        way.suit && icon(`suit-${way.suit}`),
        html("b", {}, way.label),
        html("small", {}, way.detail),
      );
      tile.onclick = (click) => isMeant(click) && this.#playCard(way);
      return tile;
    });
    byId("way-tiles").replaceChildren(...tiles);
    openDialog("ways");
    noteChange();
  }

  /** @param {Way} way */
  #playCard(way) {
    closeDialog("ways");
    this.#move((this.#isCalling && way.called) || way.move);
  }

  /** @param {string} move */
  #move(move) {
    if (!this.#play || this.#isAnswered) return;
    this.#isAnswered = this.#send({ type: "move", move, seq: this.#play.seq });
  }

  /** @param {boolean} isCalling */
  #setCalling(isCalling) {
    this.#isCalling = isCalling;
    byId("call").setAttribute("aria-pressed", String(isCalling));
  }
}
