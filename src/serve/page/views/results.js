// The documents that a query finds, beside those that it finds untranslated.

/** @import { Comparison, FoundDocument } from "../types.js" */

import { h, marked, quoted } from "../core/dom.js";

/**
 * @param {Comparison} comparison
 * @param {string} lang
 */
export function results({ translated, untranslated }, lang) {
  const item = (/** @type {FoundDocument} */ { id, title, excerpt }) =>
    h(
      "li",
      {},
      h("p", { class: "document-title", lang, dir: "auto" }, ...marked(title.text, title.marks)),
      excerpt.text && h("p", { lang, dir: "auto" }, ...marked(excerpt.text, excerpt.marks)),
      h("small", {}, quoted(id)),
    );
  const list = (/** @type {string} */ title, /** @type {FoundDocument[]} */ documents) =>
    h(
      "div",
      { class: "card" },
      h("h2", {}, title),
      documents.length === 0 && h("p", { class: "hint" }, "No document is found."),
      h("ol", { class: "documents", "aria-label": title }, ...documents.map(item)),
    );
  return h(
    "div",
    { class: "comparison" },
    list("With termbridge", translated),
    list("Untranslated", untranslated),
  );
}
