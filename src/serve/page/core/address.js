// The page's address, which holds the view, the languages, the query and its options.

export function address() {
  const [, view = "", query] = /^#([^?]*)\??(.*)/.exec(location.hash) ?? [];
  return { view, parameters: new URLSearchParams(query) };
}

/**
 * The address with some parameters changed. An empty value takes one out.
 * @param {Record<string, string>} changes
 */
export function hashWith(changes, { view, parameters } = address()) {
  const all = Object.entries({ ...Object.fromEntries(parameters), ...changes });
  return `#${view}?${new URLSearchParams(all.filter(([, value]) => value !== ""))}`;
}

/**
 * Changes parameters, and has the view show them.
 * @param {Record<string, string>} changes
 */
export function go(changes) {
  const hash = hashWith(changes);
  if (hash !== location.hash) history.pushState(null, "", hash);
  dispatchEvent(new Event("hashchange"));
}

/**
 * @param {HTMLFormElement} form
 * @returns {NodeListOf<HTMLInputElement>} The selects among them have the same `name` and `value`.
 */
const controls = (form) => form.querySelectorAll("input[name], select[name]");

/**
 * A form's values as parameters. A checkbox has one only if it departs from its default.
 * @param {HTMLFormElement} form
 */
export function parametersOf(form) {
  const valueOf = (/** @type {HTMLInputElement} */ { type, value, checked, defaultChecked }) =>
    type !== "checkbox" ? value : checked === defaultChecked ? "" : String(checked);
  return Object.fromEntries([...controls(form)].map((one) => [one.name, valueOf(one)]));
}

/**
 * @param {HTMLFormElement} form
 * @param {URLSearchParams} parameters
 */
export function showParameters(form, parameters) {
  for (const control of controls(form)) {
    const value = parameters.get(control.name);
    if (control.type === "checkbox") {
      control.checked = value === null ? control.defaultChecked : value === "true";
    } else {
      control.value = value ?? "";
    }
  }
}
