// A grid of people and figures: the score sheet, a hand's result and the standings.

import { portrait } from "./art/portraits.js";
import { namedCard } from "./cards.js";
import { html, icon } from "./dom.js";

/** @param {Grid} grid */
export function gridElements({ title, headings, rows, footings, notes }) {
  const table = html(
    "table",
    {},
    html(
      "thead",
      {},
      html("tr", {}, ...headings.map((text) => html("th", { scope: "col" }, text))),
    ),
    html("tbody", {}, ...rows.map(rowElement)),
    footings.length > 0 && html("tfoot", {}, html("tr", {}, ...cells(["", ...footings]))),
  );
  table.classList.toggle("long", rows.length > 4);
  table.classList.toggle("wide", headings.length > 4);
  table.style.setProperty("--figures", String(headings.length - 1));
  return [
    title && html("h2", {}, title),
    rows.length > 0 && html("div", { class: "grid" }, table),
    ...notes.map((note) => html("p", { class: "faint" }, note)),
  ];
}

/** @param {string[]} figures */
const cells = (figures) =>
  figures.map((figure) => html("td", {}, html("span", { dir: "auto" }, figure)));

/** @param {Row} row */
function rowElement({ place, people, figures, is_own, is_winner }) {
  const rank = html(
    "span",
    { class: "rank" },
    is_winner && icon("crown"),
    html("span", { class: is_winner && "unseen" }, place),
  );
  const side = html("div", {}, ...people.map(scorerElement));
  return html(
    "tr",
    { class: is_winner ? "winner" : is_own && "own" },
    html("th", { scope: "row" }, html("div", {}, (place || is_winner) && rank, side)),
    ...cells(figures),
  );
}

/** @param {Scorer} scorer */
function scorerElement({ name, look, cards = [], worth }) {
  const left = html(
    "span",
    { class: "cards-left" },
    ...cards.map(namedCard),
    worth && html("small", {}, `= ${worth}`),
  );
  return html(
    "div",
    { class: "scorer" },
    portrait(look),
    html("div", {}, html("span", {}, html("bdi", {}, name)), cards.length > 0 && left),
  );
}
