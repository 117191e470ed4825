// What has been said and played: the full list with the chat box, and the last lines on the felt.

import { isOpen, toast } from "./dialogs.js";
import { all, byId, html, lineElement, lineText, onSubmit } from "./dom.js";

const KEPT_LINES = 300;
const RECENT_LINES = 3;

/** @param {HTMLElement} place @param {Node[]} added @param {number} most */
function append(place, added, most) {
  place.append(...added);
  while (place.childElementCount > most) place.firstElementChild?.remove();
}

/** Says it to a screen reader only. @param {string[]} sentences */
export function announce(sentences) {
  append(
    byId("announcer"),
    sentences.map((text) => html("p", {}, text)),
    20,
  );
}

/** @param {Line[]} lines */
export function tell(lines) {
  for (const log of all(".log > div")) append(log, lines.map(lineElement), KEPT_LINES);
  append(byId("recent"), lines.slice(-RECENT_LINES).map(lineElement), RECENT_LINES);
  announce(lines.slice(-12).map(lineText));
  const said = lines.filter((line) => line.tone === "chat").pop();
  if (said && !isOpen("talk") && !byId("side").offsetWidth) {
    byId("open-talk").classList.add("has-news");
    if (byId("felt").hidden) toast(lineElement(said));
  }
}

/** The bridge tells the hand from its deal on each connection. */
export function forgetMoves() {
  for (const line of all(".log .line:not(.chat), #recent .line")) line.remove();
}

/** @param {(message: Outgoing) => boolean} send */
export function setUpTalk(send) {
  for (const place of all('[data-shows="talk"]')) {
    const input = html("input", {
      required: true,
      maxlength: 400,
      "aria-label": "Message",
      placeholder: "Say something",
      enterkeyhint: "send",
    });
    const form = html("form", { class: "one-line" }, input, html("button", {}, "Send"));
    onSubmit(form, () => {
      if (send({ type: "chat", text: input.value })) input.value = "";
    });
    const log = html(
      "div",
      { class: "log", role: "group", "aria-label": "So far", tabindex: 0 },
      html("div"),
    );
    place.append(html("h2", {}, "Chat and moves"), log, form);
  }
  byId("talk").addEventListener("close", () => byId("open-talk").classList.remove("has-news"));
}
