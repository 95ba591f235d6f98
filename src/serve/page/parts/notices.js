// What the page says of an answer that is empty, doubtful, on its way, or has failed.

/** @import { Child } from "../types.js" */

import { latest, Refusal } from "../core/api.js";
import { button, fill, find, h } from "../core/dom.js";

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

/** @param {string[]} texts */
export const lines = (texts) =>
  texts.length > 0 && h("ul", { class: "lines" }, ...texts.map((text) => h("li", {}, text)));

export const readOnly = () =>
  caution("This server is read-only. Start it with --writable to make changes.");

/**
 * @param {unknown} error
 * @param {() => unknown} [retry]
 */
export function failure(error, retry) {
  const message = error instanceof Error ? error.message : String(error);
  const conflicts = error instanceof Refusal ? error.conflicts : [];
  return h(
    "div",
    { class: "notice error", role: "alert" },
    h("div", {}, h("p", {}, message), lines(conflicts)),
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
