// A list of changes, each of which can be undone.

/** @import { Excerpt, HistoryEntry, Term } from "../types.js" */

import { get } from "../core/api.js";
import { badge, button, counted, fill, h, moment, quoted } from "../core/dom.js";
import { Save, undoCall } from "../core/saves.js";
import { difference } from "./concept.js";
import { pairOf } from "./decisions.js";
import { ask } from "./dialog.js";
import { loader } from "./notices.js";

const PAGE = 8;
const RECORDS_SHOWN = 3;

/** @type {Record<string, string>} */
const DEEDS = {
  import: "Imported",
  add: "Added",
  edit: "Edited",
  merge: "Merged",
  remove: "Removed",
  replace: "Replaced a term",
  accept: "Accepted",
  reject: "Rejected",
  forbid: "Forbade",
  withdraw: "Withdrew a decision",
  undo: "Undid",
  purge: "Purged the history",
};

/**
 * Gives an element, and the function that loads the latest changes into it.
 * @param {boolean} mayUndo
 * @param {string} [id] Keeps the changes to this concept.
 */
export function historyList(mayUndo, id) {
  const element = h("div", { class: "stack" });
  const load = loader(element);
  /** @param {number} [before] */
  const show = (before) =>
    load(async (signal) => {
      const { changes } = await get("history", { id, before, k: PAGE + 1 }, signal);
      const shown = changes.slice(0, PAGE);
      const newest = before !== undefined && button("Newest", () => show());
      const older = changes.length > PAGE && button("Older", () => show(shown.at(-1)?.change));
      const items = shown.map((entry) => item(entry, mayUndo));
      fill(
        element,
        items.length === 0 && h("p", { class: "hint" }, "No change is on record."),
        h("ol", { class: "history", "aria-label": "Changes" }, ...items),
        h("div", { class: "row" }, newest, older),
      );
    });
  return { element, refresh: () => show() };
}

/**
 * What a change did: to its concepts or, if it touched none, to its pairs and terms.
 * @param {HistoryEntry} entry
 */
function records({ before, after }) {
  const isOne = before.concepts.length === 1 && after.concepts.length === 1;
  // A concept with no id of its own gets another with each change.
  if (isOne) return [difference(before.concepts[0], after.concepts[0])];
  const having = (/** @type {Excerpt} */ { concepts }, /** @type {string} */ id) =>
    concepts.find((own) => own.id === id);
  const ids = new Set([...after.concepts, ...before.concepts].map(({ id }) => id));
  const concepts = [...ids].map((id) => difference(having(before, id), having(after, id)));
  if (concepts.length > 0) return concepts;
  const pair = (/** @type {Term[]} */ [a, b]) =>
    a && b && pairOf({ source: a.text, from: a.lang, target: b.text, to: b.lang });
  const { decisions, terms } = after.decisions.length + after.terms.length > 0 ? after : before;
  return [
    ...decisions.map(({ terms }) => h("p", {}, pair(terms))),
    ...terms.map(({ text, lang }) => h("p", {}, quoted(text, lang))),
  ];
}

/**
 * @param {HistoryEntry} entry
 * @param {boolean} mayUndo
 */
function item(entry, mayUndo) {
  const { change, action, files, undoes, undone, size, when, who } = entry;
  const deed = [DEEDS[action] ?? action, ...files, undoes ? `change ${undoes}` : ""]
    .join(" ")
    .trim();
  const isLarge = size > RECORDS_SHOWN;
  async function undo() {
    const why = `This takes back the whole change, which touched ${counted(size, "record")}.`;
    if (isLarge && !(await ask(`Undo change ${change}?`, why, "Undo it"))) return;
    new Save([`Undo change ${change}`], () => ({ ...undoCall(change), isLong: isLarge }));
  }
  const about = h(
    "small",
    {},
    `Change ${change} · `,
    moment(when),
    who && " · ",
    who && quoted(who),
  );
  const control = undone
    ? badge("undone")
    : mayUndo &&
      action !== "purge" &&
      button("Undo", undo, { "aria-label": `Undo change ${change}` });
  return h(
    "li",
    {},
    h("div", { class: "heading" }, h("p", {}, h("strong", {}, deed), about), control),
    ...records(entry).slice(0, RECORDS_SHOWN),
    isLarge && h("p", { class: "hint" }, `${counted(size, "record")} in all`),
  );
}
