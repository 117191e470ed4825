// The script of a match that was saved as a page. All of its frames are in that page.

import { byId } from "./dom.js";
import { showFelt } from "./felt.js";
import { showResult } from "./result.js";
import { Viewer } from "./viewer.js";

/** @typedef {{title: string, back: string, start: number}} Showing see saved_replay.py */
/** @type {{replay: Replay, showing: Showing | null, reels: Record<string, string>}} */
const { replay, showing, reels } = JSON.parse(byId("data").textContent ?? "");

/** @type {Viewer} */
const viewer = new Viewer(
  (_, name) => viewer.take(name, reels[name]),
  ({ play, result }, motions) => {
    byId("halt").hidden = true;
    byId("felt").hidden = false;
    showFelt(play, motions);
    showResult(result, null);
  },
);
document.title = `${replay.players.join(", ")}: ${showing?.title ?? document.title}`;
byId("halt-text").textContent = "";
byId("replay-files").hidden = true;
byId("leave-replay").hidden = !showing;
viewer.open({ ...replay, title: showing?.title ?? replay.title });
if (showing) {
  document.documentElement.classList.add("showing");
  byId("leave-replay").onclick = () => location.assign(showing.back);
  viewer.play(showing.start);
}
