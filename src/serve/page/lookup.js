// The view "Look up": a term's hits, and the concepts behind them.

import { get, record } from "./api.js";
import { addCompletion } from "./completion.js";
import { conceptCard } from "./concept.js";
import { badge, counted, fill, find, h, languageName, onSubmit, quoted } from "./dom.js";
import { confidence, reasons } from "./hits.js";
import { announce, caution, empty, failure, loader, loading } from "./notices.js";

/**
 * @typedef {import("./api.js").Hit} Hit
 * @typedef {import("./api.js").Place} Place
 */

/** @param {(term: string) => unknown} ask Puts a term into the address, which then shows it. */
export function lookupView(ask) {
  const input = find("term", HTMLInputElement);
  const hits = find("hits", HTMLElement);
  const concepts = find("concepts", HTMLElement);
  const [loadHits, loadConcepts] = [loader(hits), loader(concepts)];

  const show = (/** @type {Place} */ place) => loadHits((signal) => lookUp(place, signal));
  const showConcepts = (/** @type {Hit | undefined} */ hit, /** @type {Place} */ place) =>
    loadConcepts((signal) => findConcepts(hit, place, signal));

  /**
   * @param {Place} place
   * @param {AbortSignal} signal
   */
  async function lookUp(place, signal) {
    const { from, to, q } = place;
    [input.value, input.lang] = [q, from];
    loadConcepts(() => fill(concepts));
    if (q.trim() === "") {
      const advice = `Type a term in ${languageName(from)}. Approved translations come first, then suggestions, each with how sure it is and why.`;
      fill(hits, empty(`What is it in ${languageName(to)}?`, advice));
      return input.focus();
    }
    fill(hits, loading("Looking it up…"));
    const answer = await get("lookup", { from, to, q, k: 8, explain: true }, signal);
    const items = answer.hits.map((hit, at) => item(hit, place, at === 0));
    const lacks = `The index has no ${languageName(to)} term for `;
    const none = empty("No translation", lacks, quoted(`“${q}”`, from), ".");
    const list = h("ol", { class: "card hits", "aria-label": "Translations" }, ...items);
    fill(hits, ...(answer.forbidden ?? []).map(warning), items.length > 0 ? list : none);
    announce(counted(items.length, "translation"));
    await showConcepts(answer.hits[0], place);
  }

  /**
   * @param {Hit} hit
   * @param {Place} place
   * @param {boolean} open
   */
  function item(hit, place, open) {
    const { term, lang, origin } = hit;
    // A suggestion is preferred only in another concept, which says nothing for it here.
    const status = (origin === "approved" || hit.status === "deprecated") && hit.status;
    const problem = h("div");
    const decision = (/** @type {string} */ decision, /** @type {string} */ label) => {
      const pair = { from: place.from, to: lang, source: place.q, target: term };
      const onclick = () =>
        record({ ...pair, decision }).then(
          () => show(place),
          (error) => fill(problem, failure(error)),
        );
      return h("button", { type: "button", onclick }, label);
    };
    const badges = [lang !== place.to && badge(lang, ""), status && badge(status), badge(origin)];
    const summary = h(
      "summary",
      { onclick: () => showConcepts(hit, place) },
      h("span", { class: "term" }, quoted(term, lang)),
      h("span", { class: "badges" }, ...badges),
      confidence(hit),
    );
    const canDecide = place.writable && origin === "suggested";
    const buttons =
      canDecide &&
      h("div", { class: "row" }, decision("accept", "Accept"), decision("reject", "Reject"));
    const why = reasons(hit, place.from);
    return h("li", {}, h("details", { name: "hit", open }, summary, why, buttons, problem));
  }

  /**
   * Shows the concepts that approve a hit or, for a suggestion, those that have either term.
   * @param {Hit | undefined} hit
   * @param {Place} place
   * @param {AbortSignal} signal
   */
  async function findConcepts(hit, place, signal) {
    const having = async (/** @type {string} */ lang, /** @type {string} */ term) =>
      (await get("concepts", { lang, term }, signal)).concepts;
    const ofTarget = hit ? await having(hit.lang, hit.term) : [];
    // The index may lack the source language, and a query may be too long for a term.
    const ofSource = await having(place.from, hit?.matched ?? place.q).catch(() => []);
    if (signal.aborted) return;
    const ofBoth = ofTarget.filter(({ id }) => ofSource.some((other) => other.id === id));
    const shown = ofBoth.length > 0 ? ofBoth : [...ofSource, ...ofTarget];
    const cards = shown.map((one) => conceptCard(one, place, () => show(place)));
    const none = empty("In no concept yet", "Once a person accepts the pair, it becomes one.");
    fill(concepts, hit && cards.length === 0 && none, ...cards);
  }

  addCompletion(input, () => input.lang);
  onSubmit(find("lookup-form", HTMLFormElement), () => ask(input.value));
  return show;
}

/** @param {{ term: string, preferred: string | null }} forbidden */
function warning({ term, preferred }) {
  const advice = preferred ? [" Use ", quoted(`“${preferred}”`), "."] : [];
  return caution("The termbase forbids ", quoted(`“${term}”`), ".", ...advice);
}
