// The sheets that slide over the table, questions, and the passing message.

import { all, byId, html, icon, isolated, withPlainSuits } from "./dom.js";
import { tr } from "./language.js";

const TOAST_MS = 4500;
let toastTimer = 0;
/** @type {(() => void) | null} */
let onBack = null;

/** @param {string} id */
const dialog = (id) => /** @type {HTMLDialogElement} */ (byId(id));

/** @param {string} id */
export const isOpen = (id) => dialog(id).open;

/** @param {string} id */
export const closeDialog = (id) => dialog(id).close();

export function closeDialogs() {
  for (const open of all("dialog[open]")) closeDialog(open.id);
}

/** @param {string} id */
export function openDialog(id) {
  if (!dialog(id).hasAttribute("data-over")) closeDialogs();
  clearToast();
  dialog(id).showModal();
  awaitBack();
}

/** For a screen that Back should leave, as it closes a sheet. @param {(() => void) | null} leave */
export function catchBack(leave) {
  onBack = leave;
  if (leave) awaitBack();
}

function awaitBack() {
  // One entry serves every sheet until Back is pressed, since Safari limits changes to the history.
  if (history.state === "sheet") return;
  history.replaceState("under a sheet", "");
  history.pushState("sheet", "");
}

/** Back closes what is open. If that was closed in another way, it goes on to leave the page. */
function followBack() {
  if (onBack) onBack();
  else if (all("dialog[open]").length) closeDialogs();
  else if (history.state === "under a sheet") history.back();
}

/** @param {string} question @param {string} yes @param {() => void} then */
export function ask(question, yes, then) {
  byId("question-text").replaceChildren(isolated(question));
  byId("say-yes").textContent = yes;
  byId("say-yes").onclick = () => {
    closeDialog("question");
    then();
  };
  openDialog("question");
  byId("say-no").focus();
}

/** @param {Node | string} content */
export function toast(content) {
  const place = byId("toast");
  // Whatever is outside an open dialog is hidden behind it, from the eye and from a screen reader.
  (all("dialog[open]").pop() ?? byId("under-banners")).append(place);
  place.replaceChildren(isolated(typeof content === "string" ? withPlainSuits(content) : content));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(clearToast, TOAST_MS + 30 * (place.textContent ?? "").length);
}

export const clearToast = () => byId("toast").replaceChildren();

export function setUpDialogs() {
  for (const sheet of all("dialog")) {
    const close = html(
      "button",
      { class: "icon close", "aria-label": tr("Close", { context: "button" }) },
      icon("icon-close"),
    );
    close.onclick = () => closeDialog(sheet.id);
    const body = html("div", { class: "sheet" }, ...sheet.childNodes);
    sheet.append(close, body);
    sheet.addEventListener("click", (event) => event.target === sheet && closeDialog(sheet.id));
  }
  for (const opener of all("[data-opens]")) {
    opener.addEventListener("click", () => openDialog(opener.dataset.opens ?? ""));
  }
  addEventListener("popstate", followBack);
  byId("say-no").onclick = () => closeDialog("question");
}
