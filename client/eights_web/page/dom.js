// Builds elements. Strings only ever become text nodes, so no name or chat line can be markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean>} Attributes */

/** @template {Element} T @param {T} made @param {Attributes} attributes @param {Child[]} children */
function furnish(made, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false) made.setAttribute(name, value === true ? "" : String(value));
  }
  made.append(...present(children));
  return made;
}

/** @param {Child[]} children */
const present = (children) => /** @type {(Node | string)[]} */ (children.filter(Boolean));

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag @param {Attributes} attributes @param {Child[]} children
 */
export const html = (tag, attributes = {}, ...children) =>
  furnish(document.createElement(tag), attributes, children);

/** @param {string} tag @param {Attributes} attributes @param {Child[]} children */
export const svg = (tag, attributes = {}, ...children) =>
  furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** One of the symbols at the top of index.html. @param {string} name */
export const icon = (name) =>
  svg("svg", { "aria-hidden": "true" }, svg("use", { href: `#${name}` }));

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const inputById = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @param {string} selector @param {ParentNode} within */
export const all = (selector, within = document) =>
  /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/**
 * Redraws `place` only if `source` has changed, so that nothing is swapped under a finger, and
 * keeps the keyboard's focus on the element with the same `data-key`.
 * @param {HTMLElement} place @param {unknown} source @param {() => Child[]} draw
 */
export function redraw(place, source, draw) {
  const signature = JSON.stringify(source ?? null);
  if (drawnFrom.get(place) === signature) return;
  drawnFrom.set(place, signature);
  const focused = place.contains(document.activeElement) && document.activeElement;
  const key = focused && focused.getAttribute("data-key");
  place.replaceChildren(...present(draw()));
  if (key)
    all("[data-key]", place)
      .find((each) => each.dataset.key === key)
      ?.focus();
}

/** Every place with this `data-shows`. @param {string} part @param {unknown} source @param {() => Child[]} draw */
export function redrawAll(part, source, draw) {
  for (const place of all(`[data-shows="${part}"]`)) redraw(place, source, draw);
}

/** @param {HTMLElement} form @param {(event: SubmitEvent) => void} handle */
export function onSubmit(form, handle) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    handle(event);
  });
}

/** @param {Line} line */
export const lineElement = (line) =>
  html(
    "p",
    { class: `line ${line.tone}` },
    ...line.spans.map(([text, suit]) => (suit ? html("b", { class: `suit-${suit}` }, text) : text)),
  );

/** @param {Line} line */
export const lineText = (line) => line.spans.map(([text]) => text).join("");
