// The view "Try a query": its spans, their alternatives, and which of those a document has.

import { get, match } from "./api.js";
import { badge, counted, fill, find, h, languageName, onSubmit, quoted } from "./dom.js";
import { bar } from "./hits.js";
import { announce, caution, empty, loader, loading } from "./notices.js";

/**
 * @typedef {import("./api.js").Alternative} Alternative
 * @typedef {import("./api.js").Expansion} Expansion
 * @typedef {import("./api.js").Span} Span
 * @typedef {import("./api.js").Trial} Trial
 */

/** The number of colours that the style sheet has for spans. */
const TONES = 6;
const ALTERNATIVES_SHOWN = 6;

/** @param {number} at */
const tone = (at) => `tone-${at % TONES}`;

/** @param {(query: string) => unknown} ask Puts a query into the address, which then shows it. */
export function queryView(ask) {
  const form = find("query-form", HTMLFormElement);
  const input = find("query-text", HTMLInputElement);
  /** @type {NodeListOf<HTMLInputElement>} */
  const boxes = form.querySelectorAll(".options input");
  const diagram = find("diagram", HTMLElement);
  const spans = find("spans", HTMLElement);
  const trial = find("trial", HTMLElement);
  const pasted = find("document", HTMLTextAreaElement);
  const outcome = find("verdict", HTMLElement);
  const [loadExpansion, loadTrial] = [loader(diagram), loader(outcome)];

  /**
   * @param {import("./api.js").Place} place
   * @param {AbortSignal} signal
   */
  async function show({ from, to, q }, signal) {
    [input.value, input.lang, pasted.lang] = [q, from, to];
    trial.hidden = true;
    // A trial of the last query must not draw its spans over this one's.
    await loadTrial(() => fill(spans));
    if (q.trim() === "") {
      const advice = `Type it in ${languageName(from)}, to see what is searched for in ${languageName(to)} documents. It may have "phrases", +required and -excluded words.`;
      fill(diagram, empty("What does a query become?", advice));
      return input.focus();
    }
    fill(diagram, loading("Expanding the query…"));
    const options = Object.fromEntries([...boxes].map(({ name, checked }) => [name, checked]));
    const parameters = { from, to, q, ...options };
    const expansion = await get("expand", parameters, signal);
    const request = await get("expand", { ...parameters, format: "opensearch" }, signal);
    if (expansion.spans.length === 0) {
      return fill(diagram, empty("Nothing to search for", "The query has no words."));
    }
    const native = "The documents have these words as they are. Those that do come first.";
    fill(diagram, expansion.untranslated && caution(native), draw(expansion));
    find("request-body", HTMLElement).textContent = JSON.stringify(request, null, 2);
    trial.hidden = false;
    announce(counted(expansion.spans.length, "span"));

    /** @param {Trial} [tried] */
    const showSpans = (tried) =>
      fill(spans, ...expansion.spans.map((span, at) => spanCard(span, at, expansion, tried)));
    /** @param {AbortSignal} signal */
    async function tryDocument(signal) {
      const text = pasted.value;
      const tried = text.trim() ? await match({ from, to, q, text }, options, signal) : undefined;
      showSpans(tried);
      fill(outcome, ...(tried ? verdict(expansion, text, tried) : []));
    }
    showSpans();
    pasted.oninput = () => loadTrial(tryDocument);
    await loadTrial(tryDocument);
  }

  onSubmit(form, () => ask(input.value));
  for (const box of boxes) box.addEventListener("change", () => ask(input.value));
  return (/** @type {import("./api.js").Place} */ place) =>
    loadExpansion((signal) => show(place, signal));
}

/**
 * The text between two offsets in UTF-8, which is how the server counts.
 * @param {Uint8Array} bytes
 * @param {number} [start]
 * @param {number} [end]
 */
const slice = (bytes, start, end) => new TextDecoder().decode(bytes.slice(start, end));

/**
 * The query, with a bracket under the words of each span. Its alternatives are in its card.
 * @param {Expansion} expansion
 */
function draw({ query, spans }) {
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
 */
function spanCard({ text, boost, excluded, alternatives }, at, { required }, tried) {
  const isFound = (/** @type {Alternative} */ one) =>
    tried?.matches.some(
      ({ span, alternative }) => span === at && alternatives[alternative] === one,
    );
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
  );
}

/**
 * Puts the server's answer into words, and marks the matches in the document.
 * @param {Expansion} expansion
 * @param {string} text
 * @param {Trial} tried
 */
function verdict({ spans, required }, text, { found, matches }) {
  const has = (/** @type {number} */ at) => matches.some(({ span }) => span === at);
  const barring = spans.find(({ excluded }, at) => excluded && has(at));
  const lacking = spans[required.find((group) => !group.some(has))?.[0] ?? -1];
  const wanted = spans.flatMap(({ excluded }, at) => (excluded ? [] : [at]));
  const share = `${wanted.filter(has).length} of ${counted(wanted.length, "span")}`;
  let outcome = ["Not found: it has none of the alternatives.", ""];
  if (found) outcome = [`Found: it matches ${share}.`, ""];
  else if (barring) outcome = ["Left out: it has the excluded ", `“${barring.text}”`];
  else if (lacking) outcome = ["Left out: it lacks the required ", `“${lacking.text}”`];

  const bytes = new TextEncoder().encode(text);
  const words = matches.flatMap(({ span, ranges }) => ranges.map((range) => ({ span, ...range })));
  const marked = h("p", { class: "marked", dir: "auto" });
  let done = 0;
  for (const { start, end, span } of words.sort((a, b) => a.start - b.start)) {
    if (start < done) continue;
    const word = h("mark", { class: tone(span) }, slice(bytes, start, end));
    marked.append(slice(bytes, done, start), word);
    done = end;
  }
  marked.append(slice(bytes, done));
  const caveat = "Words are compared in lower case and stemmed. Your own engine may differ.";
  return [
    h("p", {}, h("strong", {}, outcome[0], quoted(outcome[1] ?? ""))),
    marked,
    h("p", { class: "hint" }, caveat),
  ];
}
