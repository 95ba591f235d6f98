// A dialog that shows what a large change would do, and saves just that once it is confirmed.

/** @import { Child, Effect } from "../types.js" */

import { get } from "../core/api.js";
import { button, counted, fill, h, languageName } from "../core/dom.js";
import { Save } from "../core/saves.js";
import { difference } from "./concept.js";
import { openDialog } from "./dialog.js";
import { caution, empty, lines, loader, loading } from "./notices.js";

/** How long the typing in a setting must pause before the next preview. */
const PAUSE_MS = 350;

/**
 * @typedef {object} BulkChange
 * @property {"import" | "approve"} route
 * @property {string} title
 * @property {HTMLFormElement} settings Any that are folded away are shown if the preview fails.
 * @property {() => object | Promise<object>} body
 * @property {(effect: Effect) => string} deed The button's label, and then the save's.
 * @property {string} nothing Why the change might do nothing.
 * @property {string} [order] Which concepts the preview shows first.
 * @property {(save: Save) => unknown} [onConfirm]
 */

/**
 * Resolves when the dialog is closed.
 * @param {BulkChange} change
 */
export function openPreview(change) {
  const { route, settings } = change;
  const [outcome, buttons] = [h("div", { class: "stack" }), h("div", { class: "row end" })];
  const [load, cancel] = [loader(outcome), button("Cancel", () => dialog.leave())];

  /** @param {AbortSignal} signal */
  async function preview(signal) {
    fill(outcome, loading("Working out what would change…"));
    if (!settings.reportValidity()) return fill(outcome);
    const body = await change.body();
    const either = AbortSignal.any([signal, dialog.signal]);
    const effect = await get(route, { dry_run: true }, either, body);
    const confirm = () => {
      const call = { route, body, headers: { "If-Match": effect.version }, isLong: true };
      const save = new Save([change.deed(effect)], () => call);
      save.remedy = () => ["Look again", () => (save.dismiss(), openPreview(change))];
      dialog.close();
      change.onConfirm?.(save);
    };
    const doesAnything = figures(effect).length > 0;
    fill(outcome, ...describe(effect, change));
    if (doesAnything) buttons.append(button(change.deed(effect), confirm, { class: "primary" }));
  }

  /** @param {number} pause */
  const start = (pause) =>
    load(async (signal) => {
      fill(buttons, cancel);
      await new Promise((resolve) => setTimeout(resolve, pause));
      signal.throwIfAborted();
      await preview(signal);
    });
  let isUnsaved = false;
  settings.oninput = ({ target }) => {
    isUnsaved ||= target instanceof Element && target.matches("textarea, input:not([type])");
    start(PAUSE_MS);
  };
  settings.onsubmit = (event) => (event.preventDefault(), start(0));
  const dialog = openDialog(change.title, [settings, outcome, buttons], {
    isUnsaved: () => isUnsaved,
  });
  start(0).then(() => {
    if (!outcome.querySelector("[role=alert]")) return;
    settings.querySelector("details")?.setAttribute("open", "");
    buttons.scrollIntoView({ block: "nearest" });
  });
  return new Promise((resolve) => (dialog.signal.onabort = resolve));
}

/** @param {Effect} effect */
function figures({ added, changed, removed, decisions, terms }) {
  /** @type {[number, string, string][]} */
  const all = [
    [added, "new concept", "added"],
    [changed, "changed concept", "changed"],
    [removed, "removed concept", "removed"],
    [decisions, "decision", ""],
    [terms, "unpaired term", ""],
  ];
  const some = all.filter(([count]) => count > 0);
  return some.map(([count, noun, kind]) => h("li", { class: kind }, counted(count, noun)));
}

/**
 * @param {Effect} effect
 * @param {BulkChange} change
 * @returns {Child[]}
 */
function describe(effect, { nothing, order = "" }) {
  const { added, changed, removed, samples, remarks } = effect;
  const [counts, languages] = [figures(effect), effect.new_languages];
  const names = languages.map((tag) => `${languageName(tag)} (${tag})`).join(", ");
  const rest = added + changed + removed - samples.length;
  const items = samples.map(({ before, after }) => h("li", {}, difference(before, after)));
  return [
    counts.length === 0
      ? empty("Nothing would change", nothing)
      : h("ul", { class: "figures", "aria-label": "What would change" }, ...counts),
    languages.length > 0 && caution(`New to the termbase: ${names}.`),
    lines(remarks),
    items.length > 0 &&
      h("ol", { class: "samples", tabindex: 0, "aria-label": "Concepts" }, ...items),
    items.length > 0 &&
      h(
        "p",
        { class: "hint" },
        order,
        rest > 0 && ` ${rest.toLocaleString("en")} more are not shown.`,
      ),
  ];
}
