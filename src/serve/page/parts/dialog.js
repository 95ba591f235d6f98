// Modal dialogs. Escape closes each, and one with unsaved text asks first.

/** @import { Child } from "../types.js" */

import { button, find, h, labelled, onSubmit, restoreFocus } from "../core/dom.js";
import { saves } from "../core/saves.js";
import { tray } from "./tray.js";

/** All else is inert behind a dialog, so the tray goes into the topmost. */
function moveTray() {
  const dialogs = [...document.querySelectorAll("dialog")];
  (dialogs.at(-1) ?? document.body).append(tray);
}

/**
 * @param {string} title
 * @param {Child[]} content
 * @param {{ isUnsaved?: () => boolean, kind?: string, refresh?: () => unknown }} settings
 *   `refresh` runs at the start, and after each change to the index.
 */
export function openDialog(title, content, { isUnsaved = () => false, kind, refresh } = {}) {
  const [opener, ending] = [document.activeElement, new AbortController()];
  const { signal } = ending;
  const dialog = h(
    "dialog",
    { "aria-label": title, class: kind },
    h("h2", {}, title),
    h("div", { class: "stack" }, ...content),
    button("×", leave, { "aria-label": "Close the dialog", class: "quiet close" }),
  );

  function close() {
    if (signal.aborted) return;
    ending.abort();
    dialog.remove();
    moveTray();
    restoreFocus(opener, tray.closest("dialog") ?? find("views", HTMLElement));
  }

  async function leave() {
    const why = "What you typed here has not been saved.";
    if (!isUnsaved() || (await ask("Discard your changes?", why, "Discard", "Go on editing")))
      close();
  }

  /** @param {Event} event */
  function escape(event) {
    event.preventDefault();
    leave();
  }

  // A browser lets a page put off only every other `cancel`, so the key is taken first.
  const isEscape = (/** @type {KeyboardEvent} */ { key, isComposing, defaultPrevented }) =>
    key === "Escape" && !isComposing && !defaultPrevented && dialog.contains(tray);
  addEventListener("keydown", (event) => isEscape(event) && escape(event), { signal });
  dialog.addEventListener("cancel", (event) => event.target === dialog && escape(event));
  dialog.addEventListener("close", () => (isUnsaved() ? dialog.showModal() : close()));
  addEventListener("beforeunload", (event) => isUnsaved() && event.preventDefault(), { signal });
  if (refresh) saves.addEventListener("change", refresh, { signal });
  document.body.append(dialog);
  moveTray();
  dialog.showModal();
  refresh?.();
  return { close, leave, signal };
}

/**
 * A dialog with one form. It gives whether the form was submitted.
 * @param {string} title
 * @param {Child[]} content
 * @param {string} yes
 * @returns {Promise<boolean>}
 */
export function formDialog(title, content, yes, no = "Cancel") {
  let isSubmitted = false;
  const cancel = button(no, () => dialog.close());
  const buttons = h("div", { class: "row end" }, cancel, h("button", { class: "primary" }, yes));
  const form = onSubmit(h("form", { class: "stack" }, ...content, buttons), () => {
    isSubmitted = true;
    dialog.close();
  });
  const isUnsaved = () =>
    [...form.querySelectorAll("input")].some(({ type, value }) => type === "text" && value !== "");
  const dialog = openDialog(title, [form], { kind: "small", isUnsaved });
  return new Promise((resolve) => (dialog.signal.onabort = () => resolve(isSubmitted)));
}

/**
 * @param {string} question
 * @param {string} why
 * @param {string} yes
 * @param {string} [no]
 */
export const ask = (question, why, yes, no) => formDialog(question, [h("p", {}, why)], yes, no);

/** @param {boolean} wasWrong */
export async function askForToken(wasWrong) {
  const pattern = "\\s*[!-~]+\\s*";
  const token = h("input", { type: "password", autocomplete: "off", required: true, pattern });
  const hint = wasWrong
    ? "The server does not take the token that this page has. It may have been changed."
    : "Whoever runs the server has it. It is kept until you close this tab.";
  const content = [labelled("Token", token), h("p", { class: "hint" }, hint)];
  const isGiven = await formDialog("This server needs a token", content, "Sign in");
  return isGiven ? token.value.trim() : undefined;
}
