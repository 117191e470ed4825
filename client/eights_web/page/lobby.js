// The tables to go to, as a screen or as a sheet over one's own, and why one is where one is.

import { closeDialog, isOpen } from "./dialogs.js";
import { all, byId, html, isolated, onSubmit, redrawAll } from "./dom.js";
import { isScreen, tab } from "./identity.js";
import { tr } from "./language.js";
import { cardRow } from "./rules.js";
import { buttonElements } from "./taps.js";

const REFRESH_MS = 2000;

/** @param {Lobby} lobby @param {Send} send */
export function showLobby({ tables, remark, buttons: opening }, send) {
  redrawAll("listings", [tables, remark], () => [
    ...tables.map(({ code, title, specials, players, state, buttons }) =>
      html(
        "li",
        {},
        cardRow(specials),
        html(
          "div",
          { class: "who" },
          html("h3", {}, `${title} `, html("small", {}, code)),
          html("span", {}, players.join(", ")),
          html("small", {}, state),
        ),
        html("div", { class: "buttons" }, ...buttonElements(buttons, send, code)),
      ),
    ),
    remark && html("li", { class: "faint" }, remark),
  ]);
  redrawAll("new-table", opening, () => buttonElements(opening, send));
}

/** It stays, even through a reload, until it is closed or replaced. @param {string} text */
export function showReason(text) {
  tab.set("reason", text);
  byId("reason-text").replaceChildren(isolated(text));
  byId("reason").hidden = !text;
  if (text) closeDialog("tables");
}

/** @param {HTMLElement} place @param {Send} send */
function addCodeBox(place, send) {
  const input = html("input", {
    id: `${place.id}-code`,
    required: true,
    maxlength: 40,
    autocomplete: "off",
    autocapitalize: "characters",
    spellcheck: "false",
  });
  const join = !isScreen && html("button", {}, tr("Join", { context: "button" }));
  const watch = html(
    "button",
    {},
    isScreen ? tr("Show this table") : tr("Watch", { context: "button" }),
  );
  place.append(
    html("h2", {}, html("label", { for: input.id }, tr("Have a table's code?"))),
    html("div", { class: "one-line" }, input, join, watch),
  );
  onSubmit(place, ({ submitter }) => {
    const code = input.value;
    const isWatching = isScreen || submitter === watch;
    send(isWatching ? { type: "watch", code } : { type: "join", code, wait: true });
  });
}

/** @param {Send} send @param {Send} sendQuietly says nothing if there is no connection */
export function setUpLobby(send, sendQuietly) {
  for (const place of all(".code-form")) addCodeBox(place, send);
  const refresh = () => sendQuietly({ type: "list_tables" });
  for (const opener of all('[data-opens="tables"]')) opener.addEventListener("click", refresh);
  setInterval(() => isOpen("tables") && refresh(), REFRESH_MS);
  byId("close-reason").onclick = () => showReason("");
  showReason(tab.get("reason"));
}
