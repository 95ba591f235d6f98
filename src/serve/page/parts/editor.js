// The dialog that adds or edits a concept. What was typed stays until it is saved or discarded.

/** @import { Call, Field, Place, Term, Versioned } from "../types.js" */

import { readConcept } from "../core/api.js";
import { button, fill, h, labelled, languageName, onSubmit, options, quoted } from "../core/dom.js";
import { Save } from "../core/saves.js";
import { details, fieldName, isDefinition, nameOf } from "./concept.js";
import { ask, openDialog } from "./dialog.js";
import { caution, failure } from "./notices.js";

/**
 * @typedef {{ lang: string, text: string, status?: string | null, new_language?: boolean }} GivenTerm
 * @typedef {{ op: string, term?: GivenTerm, field?: Field, text?: string }} Edit
 * @typedef {{ element: HTMLElement, edits: () => Edit[] }} Editor
 */

const STATUSES = {
  preferred: "preferred",
  admitted: "admitted",
  deprecated: "deprecated",
  forbidden: "forbidden",
};

/** @param {string} label */
const statusChoice = (label, chosen = "") =>
  h("select", { "aria-label": label }, ...options({ "": "no status", ...STATUSES }, chosen));

/**
 * @param {Field} field
 * @returns {Editor}
 */
function fieldEditor(field) {
  const { name, lang } = field;
  const text = h("textarea", { rows: isDefinition(field) ? 2 : 1, lang, dir: "auto" }, field.value);
  const shown = text.value;
  return {
    element: labelled(fieldName(field), text),
    edits: () =>
      text.value === shown ? [] : [{ op: "field", field: { name, lang, value: text.value } }],
  };
}

/**
 * Setting a field replaces all of its name and language, so one that is repeated is left alone.
 * @param {Field[]} fields
 */
function editableFields(fields) {
  const isSingle = (/** @type {Field} */ field) =>
    fields.filter((other) => fieldName(other) === fieldName(field)).length === 1;
  const blank = { name: "definition", role: "definition", value: "" };
  const single = fields.filter(isSingle).sort((a, b) => +isDefinition(b) - +isDefinition(a));
  return fields.some(isDefinition) ? single : [blank, ...single];
}

/**
 * @param {Term} stored
 * @param {() => Term[]} current The concept's terms. Someone else may have taken this one out.
 * @returns {Editor}
 */
function termEditor({ lang, text, status = "" }, current) {
  const label = `${languageName(lang)} term ${text}`;
  const spelling = h("input", { value: text, lang, dir: "auto", "aria-label": label });
  const [shown, choice] = [spelling.value, statusChoice(`Status of ${text}`, status)];
  const edits = () => {
    const term = { lang, text };
    const isGone = !current().some((own) => own.lang === lang && own.text === text);
    if (spelling.value.trim() === "") return isGone ? [] : [{ op: "remove", term }];
    if (isGone && (spelling.value !== shown || choice.value !== status)) {
      return [{ op: "add", term: { lang, text: spelling.value, status: choice.value || null } }];
    }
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
 * @param {number} at
 * @returns {Editor}
 */
function newTermEditor(usual, at) {
  const name = `new term ${at + 1}`;
  const lang = h("input", { value: usual, placeholder: "fr", "aria-label": `Language of ${name}` });
  const text = h("input", {
    placeholder: "New term",
    dir: "auto",
    "aria-label": `Text of ${name}`,
  });
  const choice = statusChoice(`Status of ${name}`);
  text.addEventListener("input", () => (lang.required = text.value.trim() !== ""));
  text.autofocus = at === 0 && usual !== "";
  const term = () => ({ lang: lang.value.trim(), text: text.value, status: choice.value || null });
  return {
    element: h("div", { class: "term-row" }, lang, text, choice),
    edits: () => (text.value.trim() === "" ? [] : [{ op: "add", term: term() }]),
  };
}

/**
 * A typo in a tag must not add a language, so each new one is asked about by its name.
 * @param {Edit[]} edits
 * @param {Place} place
 */
async function confirmLanguages(edits, { index }) {
  const held = Object.keys(index.terms).map((tag) => tag.toLowerCase());
  const added = edits.flatMap(({ op, term }) => (op === "add" && term ? term : []));
  const unknown = added.filter(({ lang }) => !held.includes(lang.toLowerCase()));
  if (unknown.length === 0) return true;
  for (const term of unknown) term.new_language = true;
  const names = new Set(unknown.map(({ lang }) => `“${lang}” (${knownName(lang)})`));
  const why = `The termbase has no terms in ${[...names].join(" or ")} so far.`;
  return ask("Add a language?", why, "Add it", "Change the tag");
}

/** @param {string} tag */
const knownName = (tag) => (languageName(tag) === tag ? "no known language" : languageName(tag));

/**
 * @param {Edit[]} edits
 * @param {Versioned} [stored]
 * @returns {Call}
 */
function callFor(edits, stored) {
  if (stored) {
    const [parameters, headers] = [{ id: stored.concept.id }, { "If-Match": stored.version }];
    return { route: "concepts", method: "PATCH", parameters, headers, body: { edits } };
  }
  const terms = edits.flatMap(({ term }) => term ?? []);
  const definition = edits.find(({ field }) => field)?.field?.value;
  return { route: "concepts", body: { terms, definition } };
}

/**
 * The form sends only what was changed. If another person has saved meanwhile, it shows their
 * version, so that saving again is a choice.
 * @param {Place} place
 * @param {Versioned} [stored] Without it, a concept is added.
 */
export function openEditor(place, stored) {
  const { terms = [], fields = [] } = stored?.concept ?? {};
  const usual = stored ? [place.to] : [place.from || "en", place.to];
  const [oldTerms, newTerms] = [
    terms.map((term) => termEditor(term, () => stored?.concept.terms ?? [])),
    usual.map(newTermEditor),
  ];
  const others = editableFields(fields).map(fieldEditor);
  const edits = () => [...others, ...oldTerms, ...newTerms].flatMap((editor) => editor.edits());
  const elements = (/** @type {Editor[]} */ some) => some.map(({ element }) => element);

  const another = button("Another term", () => {
    const editor = newTermEditor(place.to, newTerms.length);
    newTerms.push(editor);
    another.before(editor.element);
    editor.element.querySelector("input")?.focus();
  });
  const hint = stored
    ? "Clear a term or a field to remove it."
    : "Give each term's language as a tag, such as en, fr or pt-BR.";
  const submit = h("button", { class: "primary" }, "Save");
  const inputs = h(
    "fieldset",
    { class: "stack" },
    ...elements([...oldTerms, ...newTerms]),
    another,
  );
  inputs.append(...elements(others), h("p", { class: "hint" }, hint));
  const cancel = button("Cancel", () => dialog.leave());
  const problem = h("div", { class: "stack" });
  const form = h(
    "form",
    { class: "stack" },
    inputs,
    problem,
    h("div", { class: "row end" }, cancel, submit),
  );

  const isUnsaved = () => !inputs.disabled && edits().length > 0;
  const open = () =>
    openDialog(stored ? "Edit the concept" : "Add a concept", [form], { isUnsaved });
  let dialog = open();
  if (stored) form.querySelector("input")?.focus();

  /** @param {Save} save */
  async function showRefusal(save) {
    const isStale = stored && save.error?.kind === "stale";
    const now = isStale && (await readConcept(stored?.concept.id ?? "").catch(() => undefined));
    if (now) stored = now;
    const warning =
      "This concept has been changed meanwhile, as below. Save again to apply your changes to it.";
    if (now) fill(problem, caution(warning), details(now.concept, [place.from, place.to]));
    else fill(problem, failure(save.error));
    save.dismiss();
    if (dialog.signal.aborted) dialog = open();
    submit.focus();
  }

  onSubmit(form, async () => {
    // A term may be renamed to the text of one that is removed.
    const changes = edits().sort((a, b) => +(b.op === "remove") - +(a.op === "remove"));
    if (stored && changes.length === 0) return dialog.close();
    if (!(await confirmLanguages(changes, place))) return;
    const name = stored
      ? nameOf(stored.concept, place.from)
      : changes.find(({ term }) => term)?.term?.text;
    const save = new Save([stored ? "Edit " : "Add ", quoted(name ?? "")], () =>
      callFor(changes, stored),
    );
    save.remedy = () => ["Edit again", () => showRefusal(save)];
    inputs.disabled = submit.disabled = true;
    cancel.textContent = "Close";
    await save.settled;
    if (save.state === "saved") return dialog.close();
    inputs.disabled = submit.disabled = false;
    cancel.textContent = "Cancel";
    if (!dialog.signal.aborted) await showRefusal(save);
  });
}
