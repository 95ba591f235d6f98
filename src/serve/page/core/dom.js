// Builds elements. Text only ever enters the page as text nodes, so no term can become markup.

/** @import { ByteRange, Child } from "../types.js" */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: Event) => unknown)>} Attributes */

/**
 * An attribute such as `onclick` takes a listener, and one that is false or undefined is left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value !== undefined) element.setAttribute(name, String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * Replaces an element's children. If one had the focus, the control in its place gets that.
 * @param {HTMLElement} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  const focused = document.activeElement;
  const hadFocus = element.contains(focused);
  element.replaceChildren(...children.flatMap((child) => child || []));
  if (hadFocus) restoreFocus(focused, element);
}

/**
 * Focuses a control or, if it is gone, the one of the same name, or else the scope itself.
 * @param {Element | null} control
 * @param {HTMLElement} scope
 */
export function restoreFocus(control, scope) {
  const nameOf = (/** @type {Element | null} */ one) => one?.ariaLabel ?? one?.textContent;
  /** @type {NodeListOf<HTMLElement>} */
  const all = scope.querySelectorAll("a, summary, :is(button, input, select, textarea):enabled");
  const heir = control?.isConnected
    ? control
    : [...all].find((one) => nameOf(one) === nameOf(control) && one.checkVisibility());
  if (!heir) scope.tabIndex = -1;
  (heir instanceof HTMLElement ? heir : scope).focus({ preventScroll: true });
}

/**
 * @template {HTMLElement} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 * @returns {Kind}
 */
export function find(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`the page has no ${kind.name} #${id}`);
  return element;
}

/**
 * Users' text, which keeps its own direction among ours.
 * @param {string} text
 * @param {string} [lang]
 */
export const quoted = (text, lang) => h("bdi", { lang }, text);

/**
 * @param {string} text
 * @param {string} [kind]
 */
export const badge = (text, kind = text) => h("span", { class: `badge ${kind}` }, text);

/**
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {Attributes} attributes
 */
export const button = (label, onclick, attributes = {}) =>
  h("button", { type: "button", onclick, ...attributes }, label);

/**
 * @param {string} label
 * @param {HTMLElement} control
 * @param {string} [hint]
 */
export const labelled = (label, control, hint) =>
  h("label", { class: "field" }, label, control, hint && h("small", {}, hint));

/**
 * @param {Record<string, string>} labels Each option's label, by its value.
 * @param {string} [chosen]
 */
export const options = (labels, chosen) =>
  Object.entries(labels).map(([value, label]) =>
    h("option", { value, selected: value === chosen }, label),
  );

/**
 * The text between two offsets in UTF-8, which is how the server counts.
 * @param {Uint8Array} bytes
 * @param {number} [start]
 * @param {number} [end]
 */
export const slice = (bytes, start, end) =>
  new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes.slice(start, end));

/**
 * A text with some of its bytes marked. A mark may name its class.
 * @param {string} text
 * @param {(ByteRange & { kind?: string })[]} marks
 */
export function marked(text, marks) {
  const bytes = new TextEncoder().encode(text);
  const pieces = [];
  let done = 0;
  for (const { start, end, kind } of marks.toSorted((a, b) => a.start - b.start)) {
    if (start < done) continue;
    pieces.push(slice(bytes, done, start), h("mark", { class: kind }, slice(bytes, start, end)));
    done = end;
  }
  return [...pieces, slice(bytes, done)];
}

/** @param {string} when */
export function moment(when) {
  const shown = new Date(when).toLocaleString(undefined, {
    dateStyle: "medium",
    timeStyle: "short",
  });
  return h("time", { datetime: when }, shown);
}

/**
 * Handles a form in the page, with no request of the browser's own.
 * @param {HTMLFormElement} form
 * @param {() => unknown} handle
 */
export function onSubmit(form, handle) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    handle();
  });
  return form;
}

const LANGUAGES = new Intl.DisplayNames(["en"], { type: "language" });

/** @param {string} tag */
export function languageName(tag) {
  try {
    return LANGUAGES.of(tag) ?? tag;
  } catch {
    // A tag with an extension has no name.
    return tag;
  }
}

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
