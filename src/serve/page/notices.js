// What the page says of an answer that is empty, doubtful, on its way, or has failed.

import { latest } from "./api.js";
import { fill, find, h } from "./dom.js";

/**
 * @param {string} title
 * @param {import("./dom.js").Child[]} advice
 */
export const empty = (title, ...advice) =>
  h("div", { class: "notice empty" }, h("h2", {}, title), h("p", {}, ...advice));

/** @param {import("./dom.js").Child[]} text */
export const caution = (...text) => h("p", { class: "notice warning" }, ...text);

/** @param {string} text */
export const loading = (text) => h("p", { class: "notice loading", role: "status" }, text);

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
    retry && h("button", { type: "button", onclick: retry }, "Try again"),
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
 * @param {Element} element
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
