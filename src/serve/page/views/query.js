// The view "Try a query": what a query becomes, and which documents that finds.

/** @import { Expansion, Place, Trial, View } from "../types.js" */
/** @import { Tuning } from "./spans.js" */

import { go, parametersOf, showParameters } from "../core/address.js";
import { get } from "../core/api.js";
import {
  counted,
  fill,
  find,
  h,
  labelled,
  languageName,
  marked,
  onSubmit,
  quoted,
} from "../core/dom.js";
import { decide } from "../parts/decisions.js";
import { formDialog } from "../parts/dialog.js";
import { announce, caution, empty, loader, loading } from "../parts/notices.js";
import { results } from "./results.js";
import { diagramOf, spanCard, tone } from "./spans.js";

const OPTIONS = ["all_words", "context", "approved_only"];
const DOCUMENTS_SHOWN = 8;

/** @returns {View} */
export function queryView() {
  const form = find("query-form", HTMLFormElement);
  const diagram = find("diagram", HTMLElement);
  const spans = find("spans", HTMLElement);
  const found = find("results", HTMLElement);
  const trial = find("trial", HTMLElement);
  const pasted = find("document", HTMLTextAreaElement);
  const outcome = find("verdict", HTMLElement);
  const [loadExpansion, loadTrial, loadResults] = [loader(diagram), loader(outcome), loader(found)];

  /**
   * @param {Place} place
   * @param {AbortSignal} signal
   */
  async function show(place, signal) {
    const { from, to, q, parameters, index } = place;
    if (!place.isRefresh) {
      showParameters(form, parameters);
      [find("query-text", HTMLElement).lang, pasted.lang] = [from, to];
      trial.hidden = true;
      // Answers for the last query must not be drawn over this one's.
      await Promise.all([loadTrial(() => fill(spans)), loadResults(() => fill(found))]);
      fill(diagram, loading("Expanding the query…"));
    }
    if (q.trim() === "") {
      const advice = `Type it in ${languageName(from)}, to see what is searched for in ${languageName(to)} documents. It may have "phrases", +required and -excluded words.`;
      return fill(diagram, empty("What does a query become?", advice));
    }
    const options = Object.fromEntries(
      OPTIONS.map((name) => [name, parameters.get(name) ?? undefined]),
    );
    const asked = { from, to, q, ...options };
    const { last_change: asOf } = await get("index", {}, signal);
    const expansion = await get("expand", asked, signal);
    const request = await get("expand", { ...asked, format: "opensearch" }, signal);
    if (expansion.spans.length === 0) {
      return fill(diagram, empty("Nothing to search for", "The query has no words."));
    }
    const native = "The documents have these words as they are. Those that do come first.";
    fill(diagram, expansion.untranslated && caution(native), diagramOf(expansion));
    find("request-body", HTMLElement).textContent = JSON.stringify(request, null, 2);
    find("no-documents", HTMLElement).hidden = index.documents !== null;
    trial.hidden = false;
    announce(counted(expansion.spans.length, "span"));

    const tuning = index.writable ? tuningOf(place, asOf) : undefined;
    /** @param {Trial} [tried] */
    const showSpans = (tried) =>
      fill(
        spans,
        ...expansion.spans.map((span, at) => spanCard(span, at, expansion, tried, tuning)),
      );
    /** @param {AbortSignal} signal */
    async function tryDocument(signal) {
      const text = pasted.value;
      const tried = text.trim()
        ? await get("match", options, signal, { from, to, q, text })
        : undefined;
      showSpans(tried);
      fill(outcome, ...(tried ? verdict(expansion, text, tried) : []));
    }
    /** @param {AbortSignal} signal */
    const search = async (signal) =>
      fill(found, results(await get("search", { ...asked, k: DOCUMENTS_SHOWN }, signal), to));
    showSpans();
    pasted.oninput = () => loadTrial(tryDocument);
    await Promise.all([loadTrial(tryDocument), index.documents && loadResults(search)]);
  }

  const ask = () => go(parametersOf(form));
  onSubmit(form, ask);
  for (const box of form.querySelectorAll(".options input")) box.addEventListener("change", ask);
  return { show: (place) => loadExpansion((signal) => show(place, signal)) };
}

/**
 * Rejecting or adding an alternative is a decision on a pair, like any in a review.
 * @param {Place} place
 * @param {number} asOf
 * @returns {Tuning}
 */
function tuningOf({ from, to }, asOf) {
  return {
    reject: ({ text: source }, { text: target, lang }) =>
      decide({ from, to: lang, source, target, decision: "reject" }, () => asOf),
    async add({ text: source }) {
      const input = h("input", { required: true, lang: to, dir: "auto", autocomplete: "off" });
      const hint = "It becomes an approved translation, for every query with these words.";
      const field = labelled(`“${source}” in ${languageName(to)}`, input, hint);
      if (!(await formDialog("Add an alternative", [field], "Add"))) return;
      decide({ from, to, source, target: input.value.trim(), decision: "accept" }, () => asOf);
    },
  };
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
  else if (matches.length > 0)
    outcome = ["Left out: the query's groups and signs rule it out.", ""];

  const words = matches.flatMap(({ span, ranges }) =>
    ranges.map((range) => ({ ...range, kind: tone(span) })),
  );
  const caveat = "Words are compared in lower case and stemmed. Your own engine may differ.";
  return [
    h("p", {}, h("strong", {}, outcome[0], quoted(outcome[1] ?? ""))),
    h("p", { class: "marked", dir: "auto" }, ...marked(text, words)),
    h("p", { class: "hint" }, caveat),
  ];
}
