// How sure a hit is, and why.

/** @import { Hit, Reason, WordMatch } from "../types.js" */

import { h, quoted } from "../core/dom.js";

/** @typedef {{ label: string, effect: number, names: string[] }} Family */

/** Evidence that moves the odds less than this is not worth reading. */
const LEAST_EFFECT = 0.05;

/**
 * The ranking's many measures, in a terminologist's words. A measure is in the first that fits its name.
 * @type {[RegExp, string][]}
 */
const FAMILIES = [
  [/competing|assignment/, "Competition from other terms"],
  [/(terms|pairs) (that are )?(spelt|meant)/, "How similar terms are translated"],
  [/\bwords?\b/, "Words that match, or are left over"],
  [/numbers|has a number|acronyms|punctuation/, "Numbers, acronyms and signs"],
  [/spel|length/, "Spelling and length"],
  [/cosine|softmax/, "Closeness of meaning"],
  [/odds|lead over/, "Its lead over the other candidates"],
];

/** @type {Record<string, string>} */
const DIFFERENCES = {
  case: "letter case",
  spelling: "spelling",
  inflection: "its ending",
  typo: "what looks like a typo",
};

/**
 * @param {number} share
 * @param {string} kind
 */
export function bar(share, kind) {
  const filled = h("span", { class: kind });
  filled.style.inlineSize = `${Math.min(share, 1) * 100}%`;
  return h("span", { class: "bar", "aria-hidden": "true" }, filled);
}

/**
 * Only certainty reads as 100%.
 * @param {number} probability
 */
export function percent(probability) {
  if (probability < 0.005) return "<1%";
  return `${Math.min(Math.round(probability * 100), probability < 1 ? 99 : 100)}%`;
}

/** @param {Hit} hit */
export function confidence({ confidence }) {
  const kind = confidence >= 0.9 ? "sure" : confidence >= 0.5 ? "likely" : "doubtful";
  const figure = h("span", { class: "figure" }, percent(confidence));
  const name = h("span", { class: "unseen" }, " confidence");
  return h("span", { class: "confidence" }, bar(confidence, kind), figure, name);
}

/**
 * Sums the effects of each family, the weightiest first.
 * @param {Reason[]} evidence
 */
function grouped(evidence) {
  /** @type {Map<string, Family>} */
  const families = new Map();
  for (const { name, effect } of evidence) {
    const label = FAMILIES.find(([pattern]) => pattern.test(name))?.[1] ?? "Other evidence";
    const { effect: sum = 0, names = [] } = families.get(label) ?? {};
    families.set(label, { label, effect: sum + effect, names: [...names, name] });
  }
  return [...families.values()].sort((a, b) => Math.abs(b.effect) - Math.abs(a.effect));
}

/**
 * @param {Hit} hit
 * @param {string} from
 */
export function reasons({ origin, matched, closeness = "", inexact, explanation, lang }, from) {
  if (origin === "approved") {
    const difference = `, which differs in ${DIFFERENCES[closeness]}`;
    const how = inexact ? [" for ", quoted(`“${matched}”`, from), difference] : [];
    return h("p", { class: "why" }, "A person approved this translation", ...how, ".");
  }
  const { evidence = [], words = [], competing_term: rival } = explanation ?? {};
  const weighty = grouped(evidence).filter(({ effect }) => Math.abs(effect) >= LEAST_EFFECT);
  const most = Math.max(...weighty.map(({ effect }) => Math.abs(effect)));
  const reason = (/** @type {Family} */ { label, effect, names }) => {
    const side = effect > 0 ? "for" : "against";
    const length = bar(Math.abs(effect) / most, side);
    const title = names.join("\n");
    return h("li", { title }, h("span", {}, label), length, h("span", { class: "figure" }, side));
  };
  const pair = (/** @type {string[]} */ [source = "", target = ""]) =>
    h("span", {}, quoted(source, from), " = ", quoted(target, lang));
  const word = (/** @type {WordMatch} */ { source, target, taught_by }) => {
    const how = taught_by[0] ? [", as in ", pair(taught_by[0])] : [", by their spelling"];
    return h("li", {}, pair([source, target]), h("span", { class: "hint" }, ...how));
  };
  return h(
    "div",
    { class: "why" },
    weighty.length === 0 && h("p", {}, "Nothing sets it apart from the other candidates."),
    h("ul", { class: "evidence", "aria-label": "Evidence" }, ...weighty.map(reason)),
    words.length > 0 && h("ul", { "aria-label": "Words that match" }, ...words.map(word)),
    rival && h("p", {}, "It may instead translate ", quoted(`“${rival}”`, from), "."),
  );
}
