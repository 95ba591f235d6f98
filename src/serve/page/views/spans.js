// A query's spans: as a diagram, and as cards whose alternatives can be rejected or added to.

/** @import { Alternative, Expansion, Span, Trial } from "../types.js" */

import { badge, button, h, quoted, slice } from "../core/dom.js";
import { bar } from "../parts/hits.js";

/**
 * What a writable server lets the user do to a span.
 * @typedef {{ reject(span: Span, alternative: Alternative): unknown, add(span: Span): unknown }} Tuning
 */

/** The number of colours that the style sheet has for spans. */
const TONES = 6;
const ALTERNATIVES_SHOWN = 6;
/** Other alternatives are the query's own words, or are put together from those of other spans. */
const TRANSLATIONS = ["approved", "suggested", "compound"];

/** @param {number} at */
export const tone = (at) => `tone-${at % TONES}`;

/**
 * The query, with a bracket under the words of each span. Its alternatives are in its card.
 * @param {Expansion} expansion
 */
export function diagramOf({ query, spans }) {
  const bytes = new TextEncoder().encode(query);
  const edges = spans.flatMap(({ range }) => [range.start, range.end]);
  const cuts = [...new Set([0, ...edges, bytes.length])].sort((a, b) => a - b);
  const pieces = cuts.slice(1).map((end, at) => {
    const piece = h("span", { class: "piece" }, slice(bytes, cuts[at], end));
    piece.style.gridArea = `1 / ${at + 1}`;
    return piece;
  });
  const brackets = spans.map(({ range, alternatives: [best], excluded }, at) => {
    const bracket = h(
      "span",
      { class: `bracket ${tone(at)}` },
      excluded && "not ",
      best && quoted(best.text, best.lang),
    );
    const [start, end] = [cuts.indexOf(range.start) + 1, cuts.indexOf(range.end) + 1];
    bracket.style.gridColumn = `${start} / ${end}`;
    return { bracket, width: end - start };
  });
  // Single words take the row nearest to the query.
  const narrowestFirst = brackets.sort((a, b) => a.width - b.width).map(({ bracket }) => bracket);
  const grid = h("div", { class: "brackets", dir: "auto" }, ...pieces, ...narrowestFirst);
  return h(
    "div",
    { class: "card diagram", role: "img", tabindex: 0, "aria-label": `The spans of ${query}` },
    grid,
  );
}

/**
 * @param {Span} span
 * @param {number} at
 * @param {Expansion} expansion
 * @param {Trial} [tried]
 * @param {Tuning} [tuning]
 */
export function spanCard(span, at, { required }, tried, tuning) {
  const { text, boost, excluded, alternatives } = span;
  const isFound = (/** @type {Alternative} */ one) =>
    tried?.matches.some((match) => match.span === at && alternatives[match.alternative] === one);
  const rejecter = (/** @type {Alternative} */ one) => {
    if (!tuning || !TRANSLATIONS.includes(one.basis)) return h("span");
    const reject = () => {
      control.disabled = true;
      tuning.reject(span, one);
    };
    const name = `Reject ${one.text} for ${text}`;
    const control = button("×", reject, { class: "quiet", "aria-label": name, title: name });
    return control;
  };
  const line = (/** @type {Alternative} */ one) =>
    h(
      "li",
      {},
      h(
        "span",
        {},
        isFound(one) ? h("mark", {}, quoted(one.text, one.lang)) : quoted(one.text, one.lang),
      ),
      badge(one.basis.replaceAll("_", " "), one.basis),
      bar(one.weight, "toned"),
      h("span", { class: "figure" }, one.weight.toFixed(2)),
      rejecter(one),
    );
  const list = (/** @type {Alternative[]} */ some) =>
    h("ol", { class: "alternatives" }, ...some.map(line));
  const lighter = alternatives.slice(ALTERNATIVES_SHOWN);
  const isRequired = required.some((group) => group.includes(at));
  const marks = [
    excluded && badge("excluded"),
    isRequired && badge("required"),
    !excluded && badge(`counts × ${+boost.toFixed(2)}`, ""),
  ];
  return h(
    "article",
    { class: `card span ${tone(at)}`, "aria-label": `Span ${text}` },
    h("header", {}, h("h2", {}, quoted(text)), h("span", { class: "badges" }, ...marks)),
    list(alternatives.slice(0, ALTERNATIVES_SHOWN)),
    lighter.length > 0 &&
      h(
        "details",
        { open: lighter.some(isFound) },
        h("summary", {}, `${lighter.length} lighter`),
        list(lighter),
      ),
    tuning &&
      button("Add an alternative", () => tuning.add(span), {
        class: "quiet add",
        "aria-label": `Add an alternative for ${text}`,
      }),
  );
}
