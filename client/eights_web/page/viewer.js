// Steps through a finished match. Its frames are made by views/replay.py, and others draw them.

import { all, byId, html, inputById, isolated, lineElement, redraw } from "./dom.js";
import { tr } from "./language.js";

const MOVE_MS = 1000;
const RESULT_MS = 5000;
const UP_AND_DOWN = "#story,#result,select,"; // These scroll or choose with those two keys.

/** @typedef {[side: number | null, hand: number, part: number]} ReelPlace */

export class Viewer {
  /** @type {Replay | null} */
  match = null;
  /** The last one that was drawn. It stays while the next is fetched. @type {Frame | null} */
  frame = null;
  #at = 0; // Among the frames of the whole match.
  #drawnAt = -1;
  /** Each hand's first frame, and then the number of frames. @type {number[]} */
  #starts = [];
  /** @type {Map<string, Reel>} */
  #reels = new Map();
  #isFetching = false;
  #isPlaying = false;
  #timer = 0;
  #fetch;
  #draw;

  /**
   * @param {(place: ReelPlace, name: string) => void} fetch it is answered through `take`
   * @param {(frame: Frame, motions: Motion[]) => void} draw
   */
  constructor(fetch, draw) {
    this.#fetch = fetch;
    this.#draw = draw;
    /** @type {Record<string, () => void>} */
    const keys = {
      ArrowLeft: () => this.#go(this.#at - 1),
      ArrowRight: () => this.#go(this.#at + 1),
      ArrowUp: () => this.#go(this.#starts.filter((start) => start < this.#at).pop() ?? 0),
      ArrowDown: () => this.#go(this.#starts.find((start) => start > this.#at) ?? 0),
      Home: () => this.#go(0),
      End: () => this.#go(Infinity),
      Space: () => this.#go(this.#at === this.#last ? 0 : this.#at, !this.#isPlaying),
    };
    for (const button of all("#replay [aria-keyshortcuts]"))
      button.onclick = keys[button.getAttribute("aria-keyshortcuts") ?? ""];
    inputById("replay-slider").oninput = () => this.#go(inputById("replay-slider").valueAsNumber);
    byId("replay-side").onchange = byId("replay-speed").onchange = () => this.#show();
    // These come first, so that a live table's own handlers get neither keys nor taps.
    byId("board").addEventListener("click", (tap) => this.match && tap.stopPropagation(), true);
    /** @param {KeyboardEvent} event */
    const followKey = (event) => {
      const act = keys[event.key === " " ? "Space" : event.key];
      if (!this.match || !act || event.altKey || event.metaKey || event.ctrlKey) return;
      event.stopPropagation();
      /** What needs that key for itself. @type {Record<string, string>} */
      const keepers = { " ": "button,", ArrowUp: UP_AND_DOWN, ArrowDown: UP_AND_DOWN };
      const target = /** @type {HTMLElement} */ (event.target);
      if (target.closest(`${keepers[event.key] ?? ""}dialog`)) return;
      event.preventDefault();
      act();
    };
    addEventListener("keydown", followKey, true);
  }

  get #last() {
    return this.#starts[this.#starts.length - 1] - 1;
  }

  /** @param {Replay} match */
  open(match) {
    this.close();
    this.match = match;
    this.#starts = [0];
    for (const moves of match.moves) this.#starts.push(this.#last + moves + 2);
    byId("replay-title").textContent = match.title;
    byId("replay-side").replaceChildren(
      html("option", { value: "" }, tr("All cards")),
      // Translators: A choice in a replay, which then shows only the cards that this player saw.
      ...match.sides.map((seat) =>
        html("option", { value: seat }, tr("{name}'s side", { name: match.players[seat] })),
      ),
    );
    inputById("replay-side").value = String(match.side ?? "");
    inputById("replay-slider").max = String(this.#last);
    this.#go(0);
  }

  /** @param {number} from a frame, which is counted from the end if it is negative */
  play(from) {
    this.#go(from < 0 ? this.#last + from : from, true);
  }

  close() {
    clearTimeout(this.#timer);
    this.match = this.frame = null;
    this.#reels = new Map();
    this.#isFetching = false;
    byId("replay").hidden = true;
    document.body.classList.remove("replaying");
  }

  /** @param {string} name @param {string} packed */
  async take(name, packed) {
    const reels = this.#reels;
    const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
    const json = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    reels.set(name, await new Response(json).json());
    this.retry();
  }

  /** Whatever was being fetched has come, or never will. */
  retry() {
    this.#isFetching = false;
    this.#show();
  }

  /** What was being fetched was refused. The next step asks again. */
  giveUp() {
    this.#isFetching = false;
  }

  /** @param {number} at */
  #go(at, isPlaying = false) {
    this.#at = Math.max(0, Math.min(at, this.#last));
    this.#isPlaying = isPlaying && this.#at < this.#last;
    this.#show();
  }

  #show() {
    clearTimeout(this.#timer);
    if (!this.match) return;
    const { moves, reel_frames: size } = this.match;
    const hand = this.#starts.findIndex((start) => start > this.#at);
    const move = this.#at - this.#starts[hand - 1];
    const where = tr("Hand {hand} of {hands}, move {move} of {moves}", {
      hand,
      hands: moves.length,
      move,
      moves: moves[hand - 1],
    });
    byId("replay-where").replaceChildren(isolated(where));
    inputById("replay-slider").value = String(this.#at);
    byId("replay-slider").setAttribute("aria-valuetext", where);
    byId("replay-play").setAttribute("aria-pressed", String(this.#isPlaying));
    const side = inputById("replay-side").value;
    const part = Math.floor(move / size);
    const name = `${side || "all"}/${hand}/${part}`;
    const reel = this.#reels.get(name);
    byId("replay").setAttribute("aria-busy", String(!reel));
    if (!reel) {
      if (!this.#isFetching) this.#fetch([side ? Number(side) : null, hand, part], name);
      this.#isFetching = true;
      return;
    }
    const [before, frame] = [this.frame, reel.frames[move % size]];
    this.frame = frame;
    byId("replay").hidden = false;
    document.body.classList.add("replaying");
    this.#draw(frame, before && this.#at === this.#drawnAt + 1 ? frame.motions : []);
    this.#drawnAt = this.#at;
    tell(reel.story.slice(0, frame.told), name);
    if (!before) byId("replay-play").focus();
    const pause = (frame.result ? RESULT_MS : MOVE_MS) / Number(inputById("replay-speed").value);
    if (this.#isPlaying) this.#timer = setTimeout(() => this.#go(this.#at + 1, true), pause);
  }
}

/** Only lines that are new are added, so only they are read out. @param {Line[]} lines @param {string} reel */
function tell(lines, reel) {
  const story = byId("story");
  redraw(story, reel, () => []);
  while (story.childElementCount > lines.length) story.lastElementChild?.remove();
  story.append(...lines.slice(story.childElementCount).map(lineElement));
  story.scrollTop = story.scrollHeight;
}
