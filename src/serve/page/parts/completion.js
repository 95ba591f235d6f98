// Makes a text field a combobox that offers stored terms.

import { get, latest } from "../core/api.js";
import { fill, h, quoted } from "../core/dom.js";

/**
 * Choosing a term submits the field's form.
 * @param {HTMLInputElement} input
 * @param {() => string} lang
 */
export function addCompletion(input, lang) {
  const list = h("ul", {
    id: `${input.id}-options`,
    role: "listbox",
    "aria-label": "Stored terms",
    tabindex: -1,
  });
  const next = latest();
  /** @type {string[]} */
  let terms = [];
  let active = -1;

  /** @param {string[]} offered */
  function offer(offered, at = -1) {
    [terms, active] = [offered, at];
    fill(list, ...terms.map(option));
    list.hidden = terms.length === 0;
    input.ariaExpanded = String(!list.hidden);
    if (active < 0) input.removeAttribute("aria-activedescendant");
    else input.setAttribute("aria-activedescendant", `${list.id}-${active}`);
  }

  /**
   * @param {string} text
   * @param {number} at
   */
  function option(text, at) {
    const onclick = () => {
      input.value = text;
      input.form?.requestSubmit();
    };
    const state = { id: `${list.id}-${at}`, "aria-selected": String(at === active) };
    return h("li", { role: "option", dir: "auto", onclick, ...state }, quoted(text, lang()));
  }

  function close() {
    next();
    offer([]);
  }

  input.addEventListener("input", async () => {
    if (input.value.trim() === "") return close();
    const signal = next();
    // With no completions the field still works, and a lookup will name the fault.
    const found = await get("complete", { lang: lang(), q: input.value, k: 8 }, signal).catch(
      () => null,
    );
    if (!signal.aborted && document.activeElement === input)
      offer(found?.terms.map(({ text }) => text) ?? []);
  });
  input.addEventListener("keydown", (event) => {
    if (list.hidden || event.isComposing) return;
    if (event.key === "ArrowDown") offer(terms, (active + 1) % terms.length);
    else if (event.key === "ArrowUp") offer(terms, (active < 1 ? terms.length : active) - 1);
    else if (event.key === "Escape") close();
    else {
      if (event.key === "Enter") input.value = terms[active] ?? input.value;
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  });
  input.addEventListener("blur", close);
  input.form?.addEventListener("submit", close);
  // The field keeps the focus, or the list would close before the click.
  list.addEventListener("mousedown", (event) => event.preventDefault());

  input.role = "combobox";
  input.autocomplete = "off";
  input.ariaAutoComplete = "list";
  input.setAttribute("aria-controls", list.id);
  input.after(list);
  offer([]);
}
