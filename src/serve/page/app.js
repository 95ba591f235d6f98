// Starts the page, and shows the view and the languages that its address names.

/** @import { Place, Summary, View } from "./types.js" */

import { address, go, hashWith } from "./core/address.js";
import { get, oneAtATime, onMissingToken } from "./core/api.js";
import { counted, fill, find, h, languageName } from "./core/dom.js";
import { keepReviewerName, reviewerName, saves } from "./core/saves.js";
import { isIn } from "./parts/concept.js";
import { askForToken } from "./parts/dialog.js";
import { onDrop } from "./parts/files.js";
import { listenToKeys } from "./parts/keys.js";
import { caution, empty, failure, loading } from "./parts/notices.js";
import { checkView } from "./views/check.js";
import { importFiles } from "./views/importing.js";
import { lookupView } from "./views/lookup.js";
import { queryView } from "./views/query.js";
import { reviewView } from "./views/review.js";
import { termbaseView } from "./views/termbase.js";

/** An index of one language can still be searched from another. */
const USUAL_SOURCES = ["en", "fr", "de", "es"];

const start = find("start", HTMLElement);
const from = find("from", HTMLSelectElement);
const to = find("to", HTMLSelectElement);
const reviewer = find("reviewer", HTMLInputElement);

/** @type {Map<string, View>} */
const views = new Map([
  ["lookup", lookupView()],
  ["termbase", termbaseView()],
  ["review", reviewView()],
  ["check", checkView()],
  ["query", queryView()],
]);
/** @type {Map<string, URLSearchParams>} Each view is found again as it was left. */
const visited = new Map();
/** @type {Place | undefined} */
let place;

/** @param {Summary} index */
function usualDirection({ terms, pairs, documents }) {
  const held = Object.keys(terms);
  // A pair has no direction of its own, and English is the usual source.
  const pair = (pairs[0] ?? []).toSorted((a, b) => +(b === "en") - +(a === "en"));
  const [first, second] = pair.map((lang) => held.find((tag) => isIn(tag, lang)));
  const to = documents ?? second ?? held.findLast((tag) => tag !== "en") ?? held[0] ?? "";
  const sources = [first, second, held.find((tag) => isIn(tag, "en")), ...held, ...USUAL_SOURCES];
  return { from: to && (sources.find((tag) => tag && tag !== to) ?? ""), to };
}

/**
 * Completes the address, so that no later change to the index can move its view or its direction.
 * @param {Summary} index
 */
function settleAddress(index) {
  const { view: asked, parameters } = address();
  const usual = usualDirection(index);
  const view = views.has(asked) ? asked : usual.to ? "lookup" : "termbase";
  const named = {
    from: parameters.get("from") || usual.from,
    to: parameters.get("to") || usual.to,
  };
  // An index with no terms has no direction to keep.
  const languages = usual.to ? named : usual;
  history.replaceState(null, "", hashWith(languages, { view, parameters }));
  return { ...address(), languages };
}

/** @param {Place} place */
function showFrame({ index, ...chosen }) {
  const held = Object.keys(index.terms);
  const offer = (/** @type {HTMLSelectElement} */ select, /** @type {string[]} */ tags) => {
    const value = select === from ? chosen.from : chosen.to;
    const option = (/** @type {string} */ tag) =>
      h("option", { value: tag, selected: tag === value }, languageName(tag));
    fill(select, ...[...new Set([...tags, value])].map(option));
  };
  offer(from, held.length > 1 ? held : [...USUAL_SOURCES, ...held]);
  offer(to, held);
  find("swap", HTMLButtonElement).disabled = held.length < 2;
  find("languages", HTMLElement).hidden = held.length === 0;
  for (const one of document.querySelectorAll(".if-writable"))
    one.toggleAttribute("hidden", !index.writable);

  const count = Object.values(index.terms).reduce((sum, own) => sum + own, 0);
  const parts = [counted(count, "term"), index.model ? `model ${index.model}` : "no model"];
  const text = [...parts, index.writable ? "writable" : "read-only", ""].join(" · ");
  fill(find("summary", HTMLElement), text, h("a", { href: "openapi.json" }, "API"));
}

/**
 * Says what is wrong with the languages, if anything is, and whether a view can do without them.
 * @param {Place} place
 */
function checkLanguages({ from, to, index }) {
  const held = Object.keys(index.terms);
  if (held.length === 0) {
    const link = h("a", { href: "#termbase" }, "Termbase");
    return {
      notice: empty(
        "There are no terms yet",
        "Bring in a glossary or add a concept under ",
        link,
        ".",
      ),
      isFatal: true,
    };
  }
  const lacks = (/** @type {string} */ lang) =>
    !held.some((tag) => isIn(tag, lang) || isIn(lang, tag));
  const unknown = (held.length > 1 ? [to, from] : [to]).find(lacks);
  const known = held.map(languageName).join(", ");
  const notice =
    unknown && caution(`The index has no terms in ${languageName(unknown)}. It has ${known}.`);
  return { notice, isFatal: unknown === to };
}

/**
 * @param {Summary} index
 * @param {boolean} isRefresh
 */
function show(index, isRefresh) {
  const { view, parameters, languages } = settleAddress(index);
  const section = find(view, HTMLElement);
  const isNew = section.hidden;
  place = {
    ...languages,
    q: parameters.get("q") ?? "",
    parameters,
    index,
    isRefresh: isRefresh && !isNew,
  };
  visited.set(view, parameters);
  showFrame(place);
  const { notice, isFatal } =
    view === "termbase" ? { notice: undefined, isFatal: false } : checkLanguages(place);
  fill(start, notice);
  for (const link of document.querySelectorAll("nav a")) {
    const name = link.getAttribute("data-view") ?? "";
    link.setAttribute(
      "href",
      hashWith(languages, { view: name, parameters: visited.get(name) ?? new URLSearchParams() }),
    );
    link.ariaCurrent = name === view ? "page" : null;
    find(name, HTMLElement).hidden = name !== view || isFatal;
    if (name === view) document.title = `${link.textContent} · termbridge`;
  }
  if (isFatal) return;
  views.get(view)?.show(place);
  const field = section.querySelector("[data-first]");
  if (isNew && !place.q && field instanceof HTMLElement) field.focus();
}

/**
 * A query stays, even if it has only been typed.
 * @param {string} from
 * @param {string} to
 */
function chooseLanguages(from, to) {
  const field = document.querySelector("section:not([hidden]) [name=q]");
  go({ from, to, ...(field instanceof HTMLInputElement && { q: field.value }) });
}

const reload = oneAtATime(async () => {
  try {
    show(await get("index", {}), true);
  } catch (error) {
    // While saves fail too, the tray says so.
    if (!place) fill(start, failure(error, reload));
  }
});

onMissingToken(askForToken);
listenToKeys();
onDrop((files) => place && (views.get(address().view)?.drop ?? importFiles)(files, place));
addEventListener("hashchange", () => {
  if (place) show(place.index, false);
});
saves.addEventListener("change", reload);
document.addEventListener("visibilitychange", () => document.hidden || reload());
from.addEventListener("change", () => chooseLanguages(from.value, to.value));
to.addEventListener("change", () => chooseLanguages(from.value, to.value));
find("swap", HTMLElement).addEventListener("click", () => chooseLanguages(to.value, from.value));
reviewer.value = reviewerName();
reviewer.addEventListener("input", () => keepReviewerName(reviewer.value));
fill(start, loading("Opening the index…"));
await reload();
