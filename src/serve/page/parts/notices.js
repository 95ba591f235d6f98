// What the page says of an answer that is empty, doubtful, on its way, or has failed.

/** @import { Child } from "../types.js" */

import { latest } from "../core/api.js";
import { button, fill, find, h } from "../core/dom.js";

const LINES_SHOWN = 3;

/**
 * @param {string} title
 * @param {Child[]} advice
 */
export const empty = (title, ...advice) =>
  h("div", { class: "notice empty" }, h("h2", {}, title), h("p", {}, ...advice));

/** @param {Child[]} text */
export const caution = (...text) => h("p", { class: "notice warning" }, ...text);

/** @param {string} text */
export const loading = (text) => h("p", { class: "notice loading", role: "status" }, text);

/**
 * A list of remarks, of which all but the first few are folded away.
 * @param {string[]} texts
 */
export function lines(texts) {
  const list = (/** @type {string[]} */ some) =>
    h("ul", { class: "lines" }, ...some.map((text) => h("li", {}, text)));
  const rest = texts.slice(LINES_SHOWN);
  const folded =
    rest.length > 0 &&
    h("details", {}, h("summary", { class: "hint" }, `${rest.length} more`), list(rest));
  return texts.length > 0 && h("div", {}, list(texts.slice(0, LINES_SHOWN)), folded);
}

export const readOnly = () =>
  caution("This server is read-only. Start it with --writable to make changes.");

/**
 * @param {unknown} error
 * @param {() => unknown} [retry]
 */
export function failure(error, retry) {
  const message = error instanceof Error ? error.message : String(error);
  return h(
    "div",
    { class: "notice error", role: "alert" },
    h("p", {}, message),
    retry && button("Try again", retry),
  );
}

/**
 * Tells a screen reader what has changed.
 * @param {string} text
 */
export function announce(text) {
  find("spoken", HTMLElement).textContent = text;
}

/**
 * Gives a function that runs the loading of one part of the page. Each run aborts the one before,
 * and a run that fails offers in `element` to try again.
 * @param {HTMLElement} element
 */
export function loader(element) {
  const next = latest();
  /** @param {(signal: AbortSignal) => unknown} work */
  return async function load(work) {
    const [signal, retry] = [next(), () => load(work)];
    try {
      await work(signal);
    } catch (error) {
      if (!signal.aborted) fill(element, failure(error, retry));
    }
  };
}
