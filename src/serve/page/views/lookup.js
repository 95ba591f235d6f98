// The view "Look up": a term's hits, and the concepts behind them.

/** @import { Concept, Decision, Forbidden, Hit, Place, View } from "../types.js" */

import { go } from "../core/address.js";
import { get } from "../core/api.js";
import {
  badge,
  button,
  counted,
  fill,
  find,
  h,
  languageName,
  onSubmit,
  quoted,
} from "../core/dom.js";
import { addCompletion } from "../parts/completion.js";
import { details } from "../parts/concept.js";
import { decide } from "../parts/decisions.js";
import { openEntry } from "../parts/entry.js";
import { confidence, reasons } from "../parts/hits.js";
import { announce, caution, empty, loader, loading } from "../parts/notices.js";

/** @returns {View} */
export function lookupView() {
  const input = find("term", HTMLInputElement);
  const hits = find("hits", HTMLElement);
  const concepts = find("concepts", HTMLElement);
  const [loadHits, loadConcepts] = [loader(hits), loader(concepts)];

  const showConcepts = (/** @type {Hit | undefined} */ hit, /** @type {Place} */ place) =>
    loadConcepts((signal) => findConcepts(hit, place, signal));

  /**
   * @param {Place} place
   * @param {AbortSignal} signal
   */
  async function lookUp(place, signal) {
    const { from, to, q } = place;
    if (!place.isRefresh) {
      [input.value, input.lang] = [q, from];
      loadConcepts(() => fill(concepts));
      fill(hits, loading("Looking it up…"));
    }
    if (q.trim() === "") {
      const advice = `Type a term in ${languageName(from)}. Approved translations come first, then suggestions, each with how sure it is and why.`;
      return fill(hits, empty(`What is it in ${languageName(to)}?`, advice));
    }
    const { last_change: asOf } = await get("index", {}, signal);
    const answer = await get("lookup", { from, to, q, k: 8, explain: true }, signal);
    const items = answer.hits.map((hit, at) => item(hit, place, asOf, at === 0));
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
   * @param {number} asOf
   * @param {boolean} open
   */
  function item(hit, place, asOf, open) {
    const { term, lang, origin } = hit;
    // A suggestion is preferred only in another concept, which says nothing for it here.
    const status = (origin === "approved" || hit.status === "deprecated") && hit.status;
    const buttons = h("div", { class: "row" });
    /**
     * @param {Decision["decision"]} decision
     * @param {string} label
     */
    const choice = (decision, label) => {
      const choose = () => {
        decide({ from: place.from, to: lang, source: place.q, target: term, decision }, () => asOf);
        fill(buttons, badge("saving"));
      };
      return button(label, choose, { "aria-label": `${label} ${term}` });
    };
    if (place.index.writable && origin === "suggested") {
      fill(buttons, choice("accept", "Accept"), choice("reject", "Reject"));
    }
    const badges = [lang !== place.to && badge(lang, ""), status && badge(status), badge(origin)];
    const summary = h(
      "summary",
      { onclick: () => showConcepts(hit, place) },
      h("span", { class: "term" }, quoted(term, lang)),
      h("span", { class: "badges" }, ...badges),
      confidence(hit),
    );
    return h(
      "li",
      {},
      h("details", { name: "hit", open }, summary, reasons(hit, place.from), buttons),
    );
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
    const none = empty("In no concept yet", "Once a person accepts the pair, it becomes one.");
    fill(concepts, hit && shown.length === 0 && none, ...shown.map((one) => card(one, place)));
  }

  addCompletion(input, () => input.lang);
  onSubmit(find("lookup-form", HTMLFormElement), () => go({ q: input.value }));
  return { show: (place) => loadHits((signal) => lookUp(place, signal)) };
}

/**
 * @param {Concept} concept
 * @param {Place} place
 */
function card(concept, place) {
  const { id, source } = concept;
  const name = h("span", { class: "hint" }, quoted(id), source && " · ", source && quoted(source));
  const open = button("Open", () => openEntry(id, place), { "aria-label": `Open concept ${id}` });
  return h(
    "article",
    { class: "card", "aria-label": `Concept ${id}` },
    h("header", {}, h("h2", {}, "Concept ", name), open),
    details(concept, [place.from, place.to]),
  );
}

/** @param {Forbidden} forbidden */
function warning({ term, preferred }) {
  const advice = preferred ? [" Use ", quoted(`“${preferred}”`), "."] : [];
  return caution("The termbase forbids ", quoted(`“${term}”`), ".", ...advice);
}
