// Who this page is, and where it wants to be. The address is /#KEY, /#KEY/TABLE, and for a table
// screen either of those with /screen at the end.

import { device, tab } from "./memory.js";

const parts = location.hash.slice(1).split("/");
export const isScreen = parts.at(-1)?.toLowerCase() === "screen";
const [keyGiven, invitedTo = ""] = isScreen ? parts.slice(0, -1) : parts;
// A link that was pasted from a message may have taken a full stop along.
export const key = keyGiven?.replace(/\W/g, "") || device.get("key");

// Another link, opened in this tab, changes only what follows the #.
addEventListener("hashchange", () => location.reload());

/** @param {string} table */
export const screenAddress = (table) => `#${[key, table, "screen"].filter(Boolean).join("/")}`;

/** @param {string} linkCode @returns {Outgoing} */
export function greeting(linkCode) {
  const isNew = tab.get("entered") !== location.hash || !tab.get("entered");
  return {
    type: "enter",
    key,
    name: device.get("name") || "Guest",
    token: device.get("token") || null,
    link: linkCode || null,
    table: (isNew ? invitedTo.replace(/\W/g, "") : tab.get("table")) || null,
    finds_seat: isNew || tab.get("in-line") === "yes",
    is_screen: isScreen,
    order: device.get("order") || "suit",
  };
}

/** @param {Message} message */
export function remember({ you, table }) {
  if (you) device.set("key", key);
  if (you && !isScreen) {
    device.set("name", you.name);
    device.set("token", you.token);
  }
  if (table === undefined) return;
  // The server forgets a spectator, and in time someone in line, so the tab asks again.
  tab.set("table", table?.code ?? "");
  tab.set("in-line", table?.is_in_line ? "yes" : "no");
  history.replaceState(null, "", isScreen ? screenAddress("") : `#${key}`);
  tab.set("entered", location.hash);
}
