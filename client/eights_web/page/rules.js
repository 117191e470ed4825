// The rules in sentences, and the host's form. It knows no option: the bridge describes each.

import { byId, html, redraw, redrawAll } from "./dom.js";

/** @param {Field} field @param {Send} send */
function control(field, send) {
  const shared = { "data-key": field.name, name: field.name, disabled: field.is_locked };
  /** @param {string} value */
  const set = (value) => send({ type: "set", name: field.name, value });
  if (field.kind === "switch") {
    const box = html("input", {
      ...shared,
      type: "checkbox",
      role: "switch",
      checked: field.value === "on",
    });
    box.onchange = () => set(box.checked ? "on" : "off");
    return box;
  }
  const options = field.choices.map((choice) =>
    html("option", { selected: choice === field.value }, choice),
  );
  const input =
    field.kind === "list"
      ? html("select", shared, ...options)
      : html("input", {
          ...shared,
          value: field.value,
          maxlength: 400,
          autocapitalize: "none",
          autocomplete: "off",
        });
  input.classList.toggle("long", field.value.length > 12);
  input.onchange = () => set(input.value);
  return input;
}

/** @param {Field} field @param {Send} send */
const fieldContent = (field, send) => [
  html("span", {}, field.label, field.is_changed && html("small", { class: "note" }, "changed")),
  control(field, send),
  html("small", {}, field.help),
];

/**
 * Each field is redrawn by itself, so that what the host is typing in another stays.
 * @param {Rules} rules @param {Send} send @param {number} refusals a new count puts typed values back
 */
export function showRules(rules, send, refusals) {
  const form = byId("rules-form");
  const groups = { "The table": rules.settings, "House rules": rules.options };
  redraw(
    form,
    Object.values(groups)
      .flat()
      .map((field) => field.name),
    () => [
      html("h2", {}, "How this table plays"),
      html("ul", { id: "sentences", class: "sentences" }),
      ...Object.entries(groups).flatMap(([heading, fields]) => [
        html("h2", {}, heading),
        ...fields.map((field) => html("label", { class: "field", id: `field-${field.name}` })),
      ]),
    ],
  );
  redraw(byId("sentences"), [rules.sentences, rules.remarks], () => [
    ...rules.sentences.map((text) => html("li", {}, text)),
    ...rules.remarks.map((text) => html("li", {}, html("b", {}, text))),
  ]);
  for (const field of Object.values(groups).flat()) {
    redraw(byId(`field-${field.name}`), [field, refusals], () => fieldContent(field, send));
  }
  const [preset] = rules.options;
  redrawAll("preset", [preset, refusals], () => [
    html("label", { class: "field" }, html("span", {}, "Game"), control(preset, send)),
  ]);
  byId("differences").hidden = !rules.differences.length;
  redraw(byId("differences"), rules.differences, () => [
    html("h2", {}, "House rules"),
    html("ul", { class: "sentences" }, ...rules.differences.map((text) => html("li", {}, text))),
  ]);
}
