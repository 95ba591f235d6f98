// A concept's card, and the form that edits it.

import { Refusal, editConcept, readConcept } from "./api.js";
import { badge, fill, h, languageName, onSubmit, quoted } from "./dom.js";
import { announce, caution, failure } from "./notices.js";

/**
 * @typedef {import("./api.js").Concept} Concept
 * @typedef {import("./api.js").Field} Field
 * @typedef {import("./api.js").Term} Term
 * @typedef {{ element: HTMLElement, edits: () => object[] }} Editor
 */

const STATUSES = ["", "preferred", "admitted", "deprecated", "forbidden"];

/**
 * @param {Concept} concept
 * @param {import("./api.js").Place} place
 * @param {() => unknown} onSaved
 */
export function conceptCard(concept, place, onSaved) {
  const card = h("article", { class: "card concept", "aria-label": `Concept ${concept.id}` });
  const edit = h("button", { type: "button", onclick: showForm }, "Edit");
  const source = concept.source && ` · ${concept.source}`;
  const name = h("span", { class: "hint" }, quoted(concept.id), source);
  const heading = () => h("h2", {}, "Concept ", name);

  function showConcept() {
    fill(card, h("header", {}, heading(), place.writable && edit), ...details(concept, place));
  }

  async function showForm() {
    const cancel = () => {
      showConcept();
      edit.focus();
    };
    try {
      const form = editForm(await readConcept(concept.id), place, onSaved, cancel);
      fill(card, h("header", {}, heading()), form);
    } catch (error) {
      showConcept();
      card.append(failure(error));
    }
    card.querySelector("textarea")?.focus();
  }

  showConcept();
  return card;
}

/** @param {Field} field */
const isDefinition = ({ role }) => role === "definition";

/** @param {Field} field */
const fieldName = ({ name, lang }) => (lang ? `${name} (${languageName(lang)})` : name);

/**
 * @param {Concept} concept
 * @param {import("./api.js").Place} place
 */
function details({ terms, fields }, { from, to }) {
  const languages = new Set([from, to, ...terms.map(({ lang }) => lang)]);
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
  return [...definitions, h("dl", {}, ...rows, ...others)];
}

/** @param {string} label */
function statusChoice(label, chosen = "") {
  const option = (/** @type {string} */ value) =>
    h("option", { value, selected: value === chosen }, value || "no status");
  return h("select", { "aria-label": label }, ...STATUSES.map(option));
}

/**
 * @param {Field} field
 * @returns {Editor}
 */
function fieldEditor(field) {
  const { name, lang } = field;
  const text = h("textarea", { rows: isDefinition(field) ? 3 : 1, lang, dir: "auto" }, field.value);
  const shown = text.value;
  return {
    element: h("label", { class: "field" }, fieldName(field), text),
    edits: () =>
      text.value === shown ? [] : [{ op: "field", field: { name, lang, value: text.value } }],
  };
}

/**
 * @param {Term} stored
 * @returns {Editor}
 */
function termEditor({ lang, text, status = "" }) {
  const label = `${languageName(lang)} term ${text}`;
  const spelling = h("input", { value: text, lang, dir: "auto", "aria-label": label });
  const [shown, choice] = [spelling.value, statusChoice(`Status of ${text}`, status)];
  const edits = () => {
    const term = { lang, text };
    if (spelling.value.trim() === "") return [{ op: "remove", term }];
    return [
      ...(choice.value === status
        ? []
        : [{ op: "status", term: { ...term, status: choice.value || null } }]),
      ...(spelling.value.trim() === shown ? [] : [{ op: "rename", term, text: spelling.value }]),
    ];
  };
  return { element: h("div", { class: "term-row" }, h("span", {}, lang), spelling, choice), edits };
}

/**
 * @param {string} usual
 * @returns {Editor}
 */
function newTermEditor(usual) {
  const lang = h("input", { value: usual, "aria-label": "Language tag of the new term" });
  const text = h("input", { placeholder: "Add a term", dir: "auto", "aria-label": "New term" });
  const choice = statusChoice("Status of the new term");
  const term = () => ({ lang: lang.value, text: text.value, status: choice.value || null });
  return {
    element: h("div", { class: "term-row" }, lang, text, choice),
    edits: () => (text.value.trim() === "" ? [] : [{ op: "add", term: term() }]),
  };
}

/**
 * The form sends only what was changed. If another person has saved meanwhile, it shows their
 * version and keeps what was typed, so that saving again is a choice.
 * @param {{ concept: Concept, version: string }} read
 * @param {import("./api.js").Place} place
 * @param {() => unknown} onSaved
 * @param {() => unknown} onCancel
 */
function editForm({ concept: { id, terms, fields }, version }, place, onSaved, onCancel) {
  // Setting a field replaces all of its name and language, so one that is repeated is left alone.
  const isSingle = (/** @type {Field} */ field) =>
    fields.filter((other) => fieldName(other) === fieldName(field)).length === 1;
  const blank = fields.some(isDefinition)
    ? []
    : [{ name: "definition", role: "definition", value: "" }];
  const editable = fields.filter(isSingle).sort((a, b) => +isDefinition(b) - +isDefinition(a));
  const editors = [
    ...[...blank, ...editable].map(fieldEditor),
    ...terms.map(termEditor),
    newTermEditor(place.to),
  ];
  const problem = h("div");
  const save = h("button", { class: "primary" }, "Save");
  const form = h(
    "form",
    {},
    ...editors.map(({ element }) => element),
    h("p", { class: "hint" }, "Clear a term or a field to remove it."),
    problem,
    h("div", { class: "row" }, save, h("button", { type: "button", onclick: onCancel }, "Cancel")),
  );
  return onSubmit(form, async () => {
    const changes = editors.flatMap(({ edits }) => edits());
    save.disabled = true;
    try {
      await editConcept(id, version, changes);
      announce("Saved.");
      onSaved();
    } catch (error) {
      const isStale = error instanceof Refusal && error.kind === "stale";
      const now = isStale && (await readConcept(id).catch(() => null));
      if (now) version = now.version;
      const warning = "Someone else has changed this concept, as below. Save again to apply yours.";
      fill(
        problem,
        ...(now ? [caution(warning), ...details(now.concept, place)] : [failure(error)]),
      );
      save.disabled = false;
    }
  });
}
