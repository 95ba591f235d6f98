// Shows what is being saved, what was refused, and the last change with its undo.

/** @import { Child } from "../types.js" */
/** @import { Save } from "../core/saves.js" */

import { button, fill, find, h } from "../core/dom.js";
import { lastSaved, pending, refused, retryNow, saves } from "../core/saves.js";

export const tray = find("tray", HTMLElement);
const [problems, status] = [h("div", { role: "alert" }), h("div", { role: "status" })];

/**
 * @param {string} kind
 * @param {string} title
 * @param {Save} save
 * @param {Child} detail
 * @param {Child[]} buttons
 */
const line = (kind, title, { label }, detail, ...buttons) =>
  h(
    "div",
    { class: `save ${kind}` },
    h("p", {}, h("strong", {}, title), " ", ...label, detail && h("small", {}, detail)),
    h("div", { class: "row" }, ...buttons),
  );

/** @param {Save} save */
function refusedLine(save) {
  const { error } = save;
  const [name, act] =
    error?.kind === "internal"
      ? ["Try again", () => save.enqueue()]
      : ((error && save.remedy(error)) ?? []);
  const remedy = name && act && button(name, act);
  const dismiss = button(remedy ? "Leave it" : "Dismiss", () => save.dismiss());
  return line("refused", "Not saved.", save, error?.message, remedy, dismiss);
}

/** @param {Save} save */
function savedLine(save) {
  const undo =
    save.change !== undefined && button(save.undoes ? "Redo" : "Undo", () => save.undo());
  const close = button("×", () => save.dismiss(), { "aria-label": "Close", class: "quiet" });
  return line(
    "saved",
    save.undoes ? "Undone." : "Saved.",
    save.undoes ?? save,
    !undo && "It was so already.",
    undo,
    close,
  );
}

function show() {
  const [first, ...later] = pending;
  const more = later.length > 0 ? `${later.length} more will follow.` : "";
  const why = `${first?.error?.message} The change is kept and sent again. ${more}`;
  fill(
    problems,
    first?.error && line("stalled", "Not saved yet.", first, why, button("Try now", retryNow)),
    ...[...refused].map(refusedLine),
  );
  if (first) fill(status, !first.error && line("pending", "Saving…", first, more));
  else fill(status, lastSaved && savedLine(lastSaved));
}

fill(tray, problems, status);
saves.addEventListener("progress", show);
