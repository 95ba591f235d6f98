// How a concept is shown: whole, by its name, or as what a change made of it.

/** @import { Concept, Field, Term } from "../types.js" */

import { badge, h, languageName, quoted } from "../core/dom.js";

/** @param {Field} field */
export const isDefinition = ({ role }) => role === "definition";

/** @param {Field} field */
export const fieldName = ({ name, lang }) => (lang ? `${name} (${languageName(lang)})` : name);

/**
 * Whether a tag is a language, or one of its varieties.
 * @param {string} tag
 * @param {string} lang
 */
export const isIn = (tag, lang) => tag === lang || tag.startsWith(`${lang}-`);

/**
 * @param {Concept} concept
 * @param {string} lang
 */
export const nameOf = ({ terms }, lang) =>
  (terms.find((term) => isIn(term.lang, lang)) ?? terms[0])?.text ?? "";

/**
 * @param {Concept} concept
 * @param {string[]} first The languages to begin with.
 */
export function details({ terms, fields }, first) {
  const languages = new Set([...first, ...terms.map(({ lang }) => lang)]);
  const note = (/** @type {Field} */ field) =>
    h("small", {}, `${fieldName(field)}: `, quoted(field.value, field.lang));
  const entry = (/** @type {Term} */ { text, lang, status, fields = [] }) =>
    h("dd", {}, quoted(text, lang), " ", status && badge(status), ...fields.map(note));
  const rows = [...languages].flatMap((tag) => {
    const own = terms.filter(({ lang }) => lang === tag);
    return own.length > 0 ? [h("dt", {}, languageName(tag)), ...own.map(entry)] : [];
  });
  const others = fields
    .filter((field) => !isDefinition(field))
    .flatMap((field) => [
      h("dt", {}, fieldName(field)),
      h("dd", {}, quoted(field.value, field.lang)),
    ]);
  const definitions = fields
    .filter(isDefinition)
    .map(({ value, lang }) => h("p", { class: "definition", lang, dir: "auto" }, value));
  return h("div", { class: "concept stack" }, ...definitions, h("dl", {}, ...rows, ...others));
}

/**
 * Each thing that a concept says, as a label and a text, under a key for comparing.
 * @param {Concept | null | undefined} concept
 */
function statements(concept) {
  const { terms = [], fields = [] } = concept ?? {};
  const all = [
    ...terms.map(({ lang, text, status }) => ({ name: lang, text, status, isTerm: true })),
    // A term's own fields are mostly the record of its review.
    ...fields.map(({ name, value }) => ({ name, text: value, status: "", isTerm: false })),
  ];
  return new Map(all.map((one) => [JSON.stringify(one), one]));
}

/**
 * A concept's terms, with what was taken out struck through and what is new underlined.
 * @param {Concept | null | undefined} before
 * @param {Concept | null | undefined} after
 */
export function difference(before, after) {
  const [was, is] = [statements(before), statements(after)];
  const parts = [...new Map([...was, ...is])].flatMap(([key, { name, text, status, isTerm }]) => {
    const tag = !is.has(key) ? "del" : was.has(key) ? "span" : "ins";
    if (!isTerm && (tag === "span" || !before || !after)) return [];
    // Of a concept that comes or goes whole, only a status that warns is worth reading.
    const isPlain = !status || (status === "preferred" && !(before && after));
    const said = { del: "removed ", ins: "added ", span: "" }[tag];
    const label = [h("span", { class: "unseen" }, said), h("small", {}, name), " "];
    return h(
      tag,
      {},
      ...label,
      quoted(text, isTerm ? name : undefined),
      !isPlain && ` (${status})`,
    );
  });
  return h("p", { class: "difference" }, ...parts);
}
