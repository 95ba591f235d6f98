// The view "Termbase": its concepts as a table, and the ways to change them.

/** @import { Place, Term, TermbaseRow, View } from "../types.js" */

import { go, parametersOf, showParameters } from "../core/address.js";
import { get } from "../core/api.js";
import {
  badge,
  button,
  counted,
  fill,
  find,
  h,
  languageName,
  moment,
  onSubmit,
  options,
  quoted,
} from "../core/dom.js";
import { Save } from "../core/saves.js";
import { isIn, nameOf } from "../parts/concept.js";
import { openDialog } from "../parts/dialog.js";
import { openEditor } from "../parts/editor.js";
import { openEntry } from "../parts/entry.js";
import { historyList } from "../parts/history.js";
import { announce, empty, loader, loading } from "../parts/notices.js";
import { openDownload } from "./download.js";
import { importFiles } from "./importing.js";

const PAGE = 25;
const TERMS_SHOWN = 4;
const TYPING_PAUSE_MS = 300;
const DAY_MS = 86_400_000;

/** @returns {View} */
export function termbaseView() {
  const filters = find("filters", HTMLFormElement);
  const table = find("concept-table", HTMLElement);
  const merging = find("merging", HTMLElement);
  const file = find("import-file", HTMLInputElement);
  const load = loader(table);
  /** @type {Place} */
  let place;
  /** @type {Map<string, TermbaseRow>} The choice outlasts a search, so that any two can be merged. */
  const chosen = new Map();
  let typing = 0;

  /** @param {AbortSignal} signal */
  async function list(signal) {
    const { parameters, index } = place;
    const given = (/** @type {string} */ name) => parameters.get(name) ?? undefined;
    const [days, page] = [Number(given("days")), Math.max(Number(given("page")) || 1, 1)];
    const languages = columnsOf(place);
    const { rows, total, sources } = await get(
      "termbase",
      {
        ...Object.fromEntries(
          ["q", "status", "source", "lacks", "order"].map((name) => [name, given(name)]),
        ),
        changed_since:
          days > 0
            ? new Date(Date.now() - (days - 1) * DAY_MS).toISOString().slice(0, 10)
            : undefined,
        lang: languages[0],
        offset: (page - 1) * PAGE,
        k: PAGE,
      },
      signal,
    );
    if (rows.length === 0 && total > 0) return go({ page: String(Math.ceil(total / PAGE)) });
    offer("source", sources, (name) => name, given("source"));
    offer("lacks", Object.keys(index.terms), languageName, given("lacks"));
    filters.hidden = index.concepts === 0;
    for (const row of rows) if (chosen.has(row.concept.id)) chosen.set(row.concept.id, row);
    if (total === 0) return fill(table, index.concepts === 0 ? nothingYet(place) : noMatch());
    const titles = [...languages.map(languageName), "Source", "Last change"];
    const head = titles.map((title, at) =>
      h("th", { scope: "col", class: at >= languages.length && "aside" }, title),
    );
    const tick =
      index.writable &&
      h("th", { scope: "col", class: "tick" }, h("span", { class: "unseen" }, "Choose"));
    const body = h("tbody", {}, ...rows.map((row) => tableRow(row, languages)));
    fill(
      table,
      h("table", { class: "card" }, h("thead", {}, h("tr", {}, tick, ...head)), body),
      pager(page, total),
    );
    announce(counted(total, "concept"));
  }

  /**
   * @param {TermbaseRow} row
   * @param {string[]} languages
   */
  function tableRow(row, languages) {
    const { concept, when, who } = row;
    const name = nameOf(concept, languages[0] ?? "");
    const box = h("input", {
      type: "checkbox",
      checked: chosen.has(concept.id),
      "aria-label": `Choose ${name}`,
    });
    box.addEventListener("change", () => {
      if (!chosen.delete(concept.id)) chosen.set(concept.id, row);
      showChosen();
    });
    const [first = [], ...others] = languages.map((lang) => termsIn(concept.terms, lang));
    const isNamed = concept.terms.some(({ lang }) => languages.some((own) => isIn(lang, own)));
    if (!isNamed) first.push(h("small", {}, "Elsewhere: ", quoted(name)));
    const verb = h("span", { class: "unseen" }, "Open ");
    const open = h("button", { type: "button", class: "opener" }, verb, ...first);
    const onclick = (/** @type {Event} */ { target }) =>
      target instanceof Element &&
      !target.closest(".tick") &&
      openEntry(concept.id, place, () => chosen.delete(concept.id) && showChosen());
    return h(
      "tr",
      { onclick },
      place.index.writable && h("td", { class: "tick" }, h("label", {}, box)),
      h("th", { scope: "row" }, open),
      ...others.map((terms) => h("td", {}, ...terms)),
      h("td", { class: "aside" }, concept.source && quoted(concept.source)),
      h("td", { class: "aside" }, when && moment(when), who && h("small", {}, quoted(who))),
    );
  }

  function showChosen() {
    const rows = [...chosen.values()];
    const names = rows.map(({ concept }) => nameOf(concept, place.from));
    const named = () => names.flatMap((name, at) => [at > 0 && ", ", quoted(name)]);
    const clear = () => {
      chosen.clear();
      for (const box of table.querySelectorAll("input")) box.checked = false;
      showChosen();
    };
    const merge = () => {
      const concepts = rows.map(({ concept: { id }, version }) => ({ id, version }));
      new Save(["Merge ", ...named()], () => ({ route: "merge", body: { concepts } }));
      clear();
    };
    const advice =
      rows.length < 2
        ? "Choose another concept to merge with this one."
        : "The first keeps its id.";
    const buttons = [
      button("Clear", clear),
      button("Merge", merge, { class: "primary", disabled: rows.length < 2 }),
    ];
    const bar = [
      h("p", {}, ...named(), h("small", {}, advice)),
      h("div", { class: "row" }, ...buttons),
    ];
    fill(merging, rows.length > 0 && h("div", { class: "notice heading chosen" }, ...bar));
  }

  function openHistory() {
    const { element, refresh } = historyList(place.index.writable);
    openDialog("History", [element], { refresh });
  }

  function filter() {
    clearTimeout(typing);
    go({ ...parametersOf(filters), page: "" });
  }

  onSubmit(filters, filter);
  // A text field's `change` comes with the next click, and would redraw the row under it.
  filters.addEventListener("input", ({ target }) => {
    if (target instanceof HTMLSelectElement) return filter();
    clearTimeout(typing);
    typing = setTimeout(() => filters.checkVisibility() && filter(), TYPING_PAUSE_MS);
  });
  find("add-concept", HTMLElement).addEventListener("click", () => openEditor(place));
  find("choose-file", HTMLElement).addEventListener("click", () => file.click());
  find("show-history", HTMLElement).addEventListener("click", openHistory);
  find("download", HTMLElement).addEventListener("click", openDownload);
  file.addEventListener("change", () => {
    importFiles([...(file.files ?? [])], place);
    file.value = "";
  });

  return {
    show(shown) {
      place = shown;
      if (!place.isRefresh) showParameters(filters, place.parameters);
      if (!table.hasChildNodes()) fill(table, loading("Reading the termbase…"));
      return load(list);
    },
  };
}

/**
 * The chosen languages, as far as the index has them, and else others that it has.
 * @param {Place} place
 */
function columnsOf({ from, to, index }) {
  const held = Object.keys(index.terms);
  const chosen = [from, to].filter((lang) => held.some((tag) => isIn(tag, lang)));
  return [...new Set([...chosen, ...held])].slice(0, 2);
}

/**
 * Fills a filter whose choices depend on the termbase. One from the address is offered in any case.
 * @param {string} id
 * @param {string[]} values
 * @param {(value: string) => string} label
 * @param {string} [chosen]
 */
function offer(id, values, label, chosen) {
  const all = chosen ? [...values, chosen] : values;
  const labels = Object.fromEntries(all.map((value) => [value, label(value)]));
  fill(find(id, HTMLSelectElement), ...options({ "": "Any" }), ...options(labels, chosen));
}

/**
 * @param {Term[]} terms
 * @param {string} lang
 */
function termsIn(terms, lang) {
  const own = terms.filter((term) => isIn(term.lang, lang));
  const line = (/** @type {Term} */ { text, lang, status }) =>
    h("span", { class: "line" }, quoted(text, lang), " ", status && badge(status));
  if (own.length === 0) return [h("span", { class: "hint" }, "Missing")];
  const rest = own.length > TERMS_SHOWN && h("small", {}, `and ${own.length - TERMS_SHOWN} more`);
  return [...own.slice(0, TERMS_SHOWN).map(line), rest];
}

/**
 * @param {number} page
 * @param {number} total
 */
function pager(page, total) {
  const pages = Math.ceil(total / PAGE);
  const turn = (/** @type {string} */ label, /** @type {number} */ to) =>
    button(label, () => go({ page: String(to) }), { disabled: to < 1 || to > pages });
  const where = pages > 1 ? ` · page ${page} of ${pages.toLocaleString("en")}` : "";
  return h(
    "div",
    { class: "heading" },
    h("p", { class: "hint" }, counted(total, "concept") + where),
    pages > 1 && h("div", { class: "row" }, turn("Previous", page - 1), turn("Next", page + 1)),
  );
}

const noMatch = () => empty("No concept fits", "Search for less, or set a filter back to Any.");

/** @param {Place} place */
function nothingYet({ index }) {
  if (!index.writable)
    return empty("The termbase has no concepts", "Start the server with --writable to add some.");
  const advice =
    "Drop a glossary on this page, such as a spreadsheet or a TBX file, or add the first concept. You see what a file would change before it does.";
  return empty("The termbase has no concepts yet", advice);
}
