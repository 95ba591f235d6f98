// Starts the page, and shows the view and the languages that its address names.

import { get, hasToken, keepToken, Refusal } from "./api.js";
import { counted, fill, find, h, languageName, onSubmit } from "./dom.js";
import { lookupView } from "./lookup.js";
import { empty, failure, loading } from "./notices.js";
import { queryView } from "./query.js";
import { reviewView } from "./review.js";

const start = find("start", HTMLElement);
const signIn = find("sign-in", HTMLFormElement);
const token = find("token", HTMLInputElement);
const from = find("from", HTMLSelectElement);
const to = find("to", HTMLSelectElement);

/** @type {Map<string, (place: import("./api.js").Place) => unknown>} */
const views = new Map([
  ["lookup", lookupView((q) => go({ q }))],
  ["review", reviewView()],
  ["query", queryView((q) => go({ q }))],
]);
let writable = false;

function address() {
  const [name = "", query] = location.hash.slice(1).split("?");
  return { view: views.has(name) ? name : "lookup", parameters: new URLSearchParams(query) };
}

/** @param {Record<string, string>} changes */
function go(changes) {
  const { view, parameters } = address();
  const all = { ...Object.fromEntries(parameters), from: from.value, to: to.value, ...changes };
  const hash = `#${view}?${new URLSearchParams(all)}`;
  if (hash !== location.hash) history.pushState(null, "", hash);
  show();
}

function show() {
  const { view, parameters } = address();
  for (const select of [from, to]) {
    const wanted = [...select.options].find(({ value }) => value === parameters.get(select.id));
    if (wanted) wanted.selected = true;
  }
  const languages = { from: from.value, to: to.value };
  for (const link of document.querySelectorAll("nav a")) {
    const name = link.getAttribute("data-view") ?? "";
    link.setAttribute("href", `#${name}?${new URLSearchParams(languages)}`);
    link.ariaCurrent = name === view ? "page" : null;
    find(name, HTMLElement).hidden = name !== view;
    if (name === view) document.title = `${link.textContent} · termbridge`;
  }
  views.get(view)?.({ ...languages, q: parameters.get("q") ?? "", writable });
}

/** @param {import("./api.js").Summary} summary */
function offerLanguages({ terms, pairs }) {
  const held = Object.keys(terms);
  // An index of one language can still be searched from another.
  const sources = held.length > 1 ? held : [...new Set(["en", "fr", "de", "es", ...held])];
  const option = (/** @type {string} */ tag) => h("option", { value: tag }, languageName(tag));
  fill(from, ...sources.map(option));
  fill(to, ...held.map(option));
  const [first, second] = (pairs[0] ?? []).map((base) =>
    held.find((tag) => tag.split("-")[0] === base),
  );
  to.value = second ?? held.at(-1) ?? "";
  from.value = first ?? sources.find((tag) => tag !== to.value) ?? "";
  find("swap", HTMLButtonElement).disabled = held.length < 2;
  find("languages", HTMLElement).hidden = false;
}

/** @param {import("./api.js").Summary} summary */
function describe({ terms, model }) {
  const count = Object.values(terms).reduce((sum, own) => sum + own, 0);
  const parts = [counted(count, "term"), model ? `model ${model}` : "no model"];
  const link = h("a", { href: "openapi.json" }, "API");
  const text = [...parts, writable ? "writable" : "read-only", ""].join(" · ");
  fill(find("summary", HTMLElement), text, link);
  return count;
}

async function open() {
  fill(start, loading("Opening the index…"));
  try {
    const summary = await get("index", {});
    signIn.hidden = true;
    writable = summary.writable;
    if (describe(summary) === 0) {
      const advice = "Add a glossary or a list, and load this page again.";
      return fill(start, empty("The index has no terms", advice));
    }
    fill(start);
    offerLanguages(summary);
    addEventListener("hashchange", show);
    show();
  } catch (error) {
    const needsToken = error instanceof Refusal && error.kind === "unauthorized";
    fill(start, !needsToken && failure(error, open));
    signIn.hidden = !needsToken;
    find("token-hint", HTMLElement).textContent = hasToken()
      ? "That is not this server's token."
      : "Whoever runs the server has it. It is kept until you close this tab.";
    token.focus();
  }
}

onSubmit(signIn, () => {
  keepToken(token.value.trim());
  return open();
});
from.addEventListener("change", () => go({}));
to.addEventListener("change", () => go({}));
find("swap", HTMLElement).addEventListener("click", () =>
  go({ from: to.value, to: from.value, q: "" }),
);
await open();
