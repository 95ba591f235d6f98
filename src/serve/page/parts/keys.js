// Shortcuts, and the rule that one press of a key or a button is one action.

/** @import { Child } from "../types.js" */

import { h } from "../core/dom.js";

/** The key of the last shortcut, while it is down. It may have moved the focus into a text field. */
let heldKey = "";

/**
 * A button that a key presses while it is on show.
 * @param {string} key
 * @param {() => unknown} onclick
 * @param {Child[]} label
 */
export function keyButton(key, onclick, ...label) {
  const hint = h("kbd", { "aria-hidden": "true" }, key);
  return h("button", { type: "button", "aria-keyshortcuts": key, onclick }, hint, ...label);
}

/** @param {KeyboardEvent} event */
function pressShortcut(event) {
  const isTyping =
    event.target instanceof Element &&
    event.target.matches("input, textarea, select:not(#order, #from, #to)");
  const isCombination = event.ctrlKey || event.metaKey || event.altKey;
  if (isTyping || isCombination || event.repeat || document.querySelector("dialog")) return;
  // On a Cyrillic or Arabic keyboard, the key's place counts.
  const key = /^[a-z0-9]$/i.test(event.key)
    ? event.key.toUpperCase()
    : event.code.replace(/^(Key|Digit)/, "");
  const button = [...document.querySelectorAll("button")].find(
    (one) => one.ariaKeyShortcuts === key && one.checkVisibility(),
  );
  if (!button) return;
  event.preventDefault();
  heldKey = event.code;
  button.click();
}

/** @param {Event} event */
function swallow(event) {
  event.preventDefault();
  event.stopPropagation();
}

export function listenToKeys() {
  const isRepeat = (/** @type {KeyboardEvent} */ { repeat, key, code, target }) =>
    repeat &&
    (code === heldKey ||
      key === "Escape" ||
      (key === "Enter" && !(target instanceof HTMLTextAreaElement)));
  addEventListener("keydown", (event) => isRepeat(event) && swallow(event), true);
  addEventListener("keyup", ({ code }) => code === heldKey && (heldKey = ""));
  addEventListener("keydown", pressShortcut);
  // The second click of a double one would fall on whatever the first has brought up.
  const isSecond = (/** @type {MouseEvent} */ { detail, target }) =>
    detail > 1 &&
    target instanceof Element &&
    target.closest("button, tr") &&
    !target.closest("label");
  addEventListener("click", (event) => isSecond(event) && swallow(event), true);
}
