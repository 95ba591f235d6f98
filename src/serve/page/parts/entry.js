// The dialog of one concept: what it says, its history, and the ways to change it.

/** @import { Place, Versioned } from "../types.js" */

import { readConcept } from "../core/api.js";
import { button, fill, h, quoted } from "../core/dom.js";
import { Save } from "../core/saves.js";
import { details, nameOf } from "./concept.js";
import { openDialog } from "./dialog.js";
import { openEditor } from "./editor.js";
import { historyList } from "./history.js";
import { caution, loader, loading } from "./notices.js";

/**
 * @param {string} id
 * @param {Place} place
 * @param {() => unknown} [onRemove]
 */
export function openEntry(id, place, onRemove) {
  const current = h("div", { class: "stack" }, loading("Reading the concept…"));
  const [load, history] = [loader(current), historyList(place.index.writable, id)];

  /** @param {Versioned} stored */
  function remove({ concept, version }) {
    const call = { route: "concepts", method: "DELETE", parameters: { id: concept.id } };
    const label = ["Remove ", quoted(nameOf(concept, place.from))];
    new Save(label, () => ({ ...call, headers: { "If-Match": version } }));
    dialog.close();
    onRemove?.();
  }

  /** @param {AbortSignal} signal */
  async function show(signal) {
    const stored = await readConcept(id, signal);
    if (!stored) return fill(current, caution("This concept is no longer in the termbase."));
    const { concept } = stored;
    const origin = concept.source ? [" · from ", quoted(concept.source)] : [];
    const edit = button("Edit", () => openEditor(place, stored), { class: "primary" });
    fill(
      current,
      h("p", { class: "hint" }, quoted(concept.id), ...origin),
      details(concept, [place.from, place.to]),
      place.index.writable &&
        h(
          "div",
          { class: "row" },
          edit,
          button("Remove", () => remove(stored), { class: "danger" }),
        ),
    );
  }

  const refresh = () => Promise.all([load(show), history.refresh()]);
  const dialog = openDialog("Concept", [current, h("h3", {}, "History"), history.element], {
    refresh,
  });
}
