// The buttons that the bridge offers. The page sends back what each carries, unread.

import { ask, closeDialog } from "./dialogs.js";
import { html } from "./dom.js";

const DOUBLE_TAP_MS = 350;
let lastPress = { what: "", at: 0 };

/** @param {Button} button @param {Send} send */
export function press(button, send) {
  const sendAll = () => {
    closeDialog("menu");
    button.send.forEach((message) => send(message));
  };
  if (button.confirm) ask(button.confirm, button.label, sendAll);
  else sendAll();
}

/** @param {Button[]} buttons @param {Send} send @param {string} about whom or what they concern */
export const buttonElements = (buttons, send, about = "") =>
  buttons.map((button) => {
    const name = about ? `${button.label}: ${about}` : button.label;
    const attributes = { class: button.is_main && "main", "data-key": name, "aria-label": name };
    const made = html("button", attributes, button.label);
    made.onclick = (event) => {
      if (name === lastPress.what && event.timeStamp - lastPress.at < DOUBLE_TAP_MS) return;
      lastPress = { what: name, at: event.timeStamp };
      press(button, send);
    };
    return made;
  });
