// The view "Try a query": its spans, their alternatives, and which of those a document has.

import { get, latest } from "./api.js";
import { badge, counted, fill, find, h, languageName, onSubmit, quoted } from "./dom.js";
import { bar } from "./hits.js";
import { announce, empty, failure, loading } from "./notices.js";

/**
 * @typedef {import("./api.js").Alternative} Alternative
 * @typedef {import("./api.js").Expansion} Expansion
 * @typedef {import("./api.js").Span} Span
 * @typedef {{ start: number, end: number, span: number, alternative: Alternative }} Match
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
  const diagram = find("diagram", HTMLElement);
  const spans = find("spans", HTMLElement);
  const trial = find("trial", HTMLElement);
  const pasted = find("document", HTMLTextAreaElement);
  const next = latest();
  /** @type {Expansion | undefined} */
  let shown;

  /** @param {import("./api.js").Place} place */
  async function show(place) {
    const { from, to, q } = place;
    const signal = next();
    [input.value, input.lang, pasted.lang] = [q, from, to];
    trial.hidden = true;
    fill(spans);
    if (q.trim() === "") {
      const advice = `Type it in ${languageName(from)}, to see what is searched for in ${languageName(to)} documents. It may have "phrases", +required and -excluded words.`;
      fill(diagram, empty("What does a query become?", advice));
      return input.focus();
    }
    fill(diagram, loading("Expanding the query…"));
    const options = Object.fromEntries([...new FormData(form).keys()].map((name) => [name, true]));
    try {
      const parameters = { from, to, q, ...options };
      shown = await get("expand", parameters, signal);
      const request = await get("expand", { ...parameters, format: "opensearch" }, signal);
      if (shown.spans.length === 0) {
        return fill(diagram, empty("Nothing to search for", "The query has no words."));
      }
      const native = "The documents have these words as they are. Those that do come first.";
      fill(diagram, shown.untranslated && h("p", { class: "notice warning" }, native), draw(shown));
      find("request-body", HTMLElement).textContent = JSON.stringify(request, null, 2);
      trial.hidden = false;
      showMatches();
      announce(counted(shown.spans.length, "span"));
    } catch (error) {
      if (!signal.aborted)
        fill(
          diagram,
          failure(error, () => show(place)),
        );
    }
  }

  function showMatches() {
    if (!shown) return;
    const [expansion, text] = [shown, pasted.value];
    const found = matches(expansion, text);
    fill(spans, ...expansion.spans.map((span, at) => spanCard(span, at, expansion, found)));
    fill(
      find("verdict", HTMLElement),
      ...(text.trim() === "" ? [] : verdict(expansion, text, found)),
    );
  }

  onSubmit(form, () => ask(input.value));
  form.querySelector(".options")?.addEventListener("change", () => ask(input.value));
  pasted.addEventListener("input", showMatches);
  return show;
}

/**
 * The query, with a bracket under the words of each span. Its alternatives are in its card.
 * @param {Expansion} expansion
 */
function draw({ query, spans }) {
  const bytes = new TextEncoder().encode(query);
  const edges = spans.flatMap(({ range }) => [range.start, range.end]);
  const cuts = [...new Set([0, ...edges, bytes.length])].sort((a, b) => a - b);
  const pieces = cuts.slice(1).map((end, at) => {
    const piece = h(
      "span",
      { class: "piece" },
      new TextDecoder().decode(bytes.slice(cuts[at], end)),
    );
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
 * @param {Match[]} found
 */
function spanCard({ text, boost, excluded, alternatives }, at, { required }, found) {
  const isFound = (/** @type {Alternative} */ one) =>
    found.some(({ alternative }) => alternative === one);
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

const SEGMENTER = new Intl.Segmenter(undefined, { granularity: "word" });

/**
 * Without case and accents, as most engines index them.
 * @param {string} text
 */
function words(text) {
  const wordLike = [...SEGMENTER.segment(text)].filter(({ isWordLike }) => isWordLike);
  return wordLike.map(({ segment, index }) => {
    const key = segment
      .normalize("NFKD")
      .replace(/\p{Diacritic}/gu, "")
      .replaceAll("’", "'")
      .toLowerCase();
    return { key, start: index, end: index + segment.length };
  });
}

/**
 * @param {Expansion} expansion
 * @param {string} text
 * @returns {Match[]}
 */
function matches({ spans }, text) {
  const own = words(text);
  // An elided article is no part of the word, as in l'éolienne.
  const agrees = (/** @type {string} */ wanted, /** @type {string} */ key = "") =>
    key === wanted || key.endsWith(`'${wanted}`);
  return spans.flatMap(({ alternatives }, span) =>
    alternatives.flatMap((alternative) => {
      const wanted = words(alternative.text);
      return own.flatMap(({ start }, at) => {
        const last = wanted.length > 0 && own[at + wanted.length - 1];
        const isHere = wanted.every(({ key }, offset) => agrees(key, own[at + offset]?.key));
        return last && isHere ? [{ start, end: last.end, span, alternative }] : [];
      });
    }),
  );
}

/**
 * @param {Expansion} expansion
 * @param {string} text
 * @param {Match[]} found
 */
function verdict({ spans, required }, text, found) {
  const has = (/** @type {number} */ at) => found.some(({ span }) => span === at);
  const barring = spans.find(({ excluded }, at) => excluded && has(at));
  const lacking = spans[required.find((group) => !group.some(has))?.[0] ?? -1];
  const wanted = spans.flatMap(({ excluded }, at) => (excluded ? [] : [at]));
  const count = wanted.filter(has).length;
  let outcome = [`Found: it matches ${count} of ${counted(wanted.length, "span")}.`, ""];
  if (barring) outcome = ["Left out: it has the excluded ", `“${barring.text}”`];
  else if (lacking) outcome = ["Left out: it lacks the required ", `“${lacking.text}”`];
  else if (count === 0) outcome = ["Not found: it has none of the alternatives.", ""];

  const marked = h("p", { class: "marked", dir: "auto" });
  let done = 0;
  for (const { start, end, span } of found.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    if (start < done) continue;
    marked.append(
      text.slice(done, start),
      h("mark", { class: tone(span) }, text.slice(start, end)),
    );
    done = end;
  }
  marked.append(text.slice(done));
  const caveat = "This compares whole words. An engine that stems them finds more.";
  return [
    h("p", {}, h("strong", {}, outcome[0], quoted(outcome[1] ?? ""))),
    marked,
    h("p", { class: "hint" }, caveat),
  ];
}
