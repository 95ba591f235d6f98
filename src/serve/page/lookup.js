// The view "Look up": a term's hits, and the concepts behind them.

import { get, latest, record } from "./api.js";
import { addCompletion } from "./completion.js";
import { conceptCard } from "./concept.js";
import {
  announce,
  badge,
  counted,
  empty,
  failure,
  fill,
  find,
  h,
  languageName,
  loading,
  onSubmit,
  quoted,
} from "./dom.js";
import { confidence, reasons } from "./hits.js";

/**
 * @typedef {import("./api.js").Hit} Hit
 * @typedef {import("./api.js").Place} Place
 */

/** @param {(term: string) => unknown} ask Puts a term into the address, which then shows it. */
export function lookupView(ask) {
  const input = find("term", HTMLInputElement);
  const hits = find("hits", HTMLElement);
  const concepts = find("concepts", HTMLElement);
  const [nextAnswer, nextConcepts] = [latest(), latest()];

  /** @param {Place} place */
  async function show(place) {
    const { from, to, q } = place;
    const signal = nextAnswer();
    nextConcepts();
    [input.value, input.lang] = [q, from];
    fill(concepts);
    if (q.trim() === "") {
      const advice = `Type a term in ${languageName(from)}. Approved translations come first, then suggestions, each with how sure it is and why.`;
      fill(hits, empty(`What is it in ${languageName(to)}?`, advice));
      return input.focus();
    }
    fill(hits, loading("Looking it up…"));
    try {
      const answer = await get("lookup", { from, to, q, k: 8, explain: true }, signal);
      const items = answer.hits.map((hit, at) => item(hit, place, at === 0));
      const none = empty(
        "No translation",
        `The index has no ${languageName(to)} term for `,
        quoted(`“${q}”`, from),
        ".",
      );
      const list = h("ol", { class: "card hits", "aria-label": "Translations" }, ...items);
      fill(hits, ...(answer.forbidden ?? []).map(warning), items.length > 0 ? list : none);
      announce(counted(items.length, "translation"));
      await showConcepts(answer.hits[0], place);
    } catch (error) {
      if (!signal.aborted)
        fill(
          hits,
          failure(error, () => show(place)),
        );
    }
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
    const summary = h(
      "summary",
      { onclick: () => showConcepts(hit, place) },
      h("span", { class: "term" }, quoted(term, lang)),
      h(
        "span",
        { class: "badges" },
        lang !== place.to && badge(lang, ""),
        status && badge(status),
        badge(origin),
      ),
      confidence(hit),
    );
    const canDecide = place.writable && origin === "suggested";
    const buttons =
      canDecide &&
      h("div", { class: "row" }, decision("accept", "Accept"), decision("reject", "Reject"));
    return h(
      "li",
      {},
      h("details", { name: "hit", open }, summary, reasons(hit, place.from), buttons, problem),
    );
  }

  /**
   * Shows the concepts that approve a hit or, for a suggestion, those that have either term.
   * @param {Hit | undefined} hit
   * @param {Place} place
   */
  async function showConcepts(hit, place) {
    const signal = nextConcepts();
    const having = async (/** @type {string} */ lang, /** @type {string} */ term) =>
      (await get("concepts", { lang, term }, signal)).concepts;
    try {
      const ofTarget = hit ? await having(hit.lang, hit.term) : [];
      // The index may lack the source language, and a query may be too long for a term.
      const ofSource = await having(place.from, hit?.matched ?? place.q).catch(() => []);
      if (signal.aborted) return;
      const ofBoth = ofTarget.filter(({ id }) => ofSource.some((other) => other.id === id));
      const shown = ofBoth.length > 0 ? ofBoth : [...ofSource, ...ofTarget];
      const none =
        hit && empty("In no concept yet", "Once a person accepts the pair, it becomes one.");
      fill(
        concepts,
        shown.length === 0 && none,
        ...shown.map((one) => conceptCard(one, place, () => show(place))),
      );
    } catch (error) {
      if (!signal.aborted)
        fill(
          concepts,
          failure(error, () => showConcepts(hit, place)),
        );
    }
  }

  addCompletion(input, () => input.lang);
  onSubmit(find("lookup-form", HTMLFormElement), () => ask(input.value));
  return show;
}

/** @param {{ term: string, preferred: string | null }} forbidden */
function warning({ term, preferred }) {
  const advice = preferred ? [" Use ", quoted(`“${preferred}”`), "."] : [];
  return h(
    "p",
    { class: "notice warning" },
    "The termbase forbids ",
    quoted(`“${term}”`),
    ".",
    ...advice,
  );
}
