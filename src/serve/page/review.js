// The view "Review": one suggestion at a time, decided from the keyboard.

import { download, get, keepReviewerName, latest, record, reviewerName } from "./api.js";
import { addCompletion } from "./completion.js";
import { badge, counted, fill, find, h, languageName, onSubmit, quoted } from "./dom.js";
import { bar, confidence, percent } from "./hits.js";
import { announce, caution, empty, failure, loading } from "./notices.js";

/**
 * @typedef {import("./api.js").Row} Row
 * @typedef {import("./api.js").Decision} Decision
 * @typedef {{ row: Row, decision?: Decision, undoing: Decision[] }} Step A skip has no decision.
 */

const ROWS_AHEAD = 8;
/** The most that the server gives at once. */
const MOST_ROWS = 100;

export function reviewView() {
  const section = find("review", HTMLElement);
  const stage = find("row", HTMLElement);
  const problem = find("review-error", HTMLElement);
  const order = find("order", HTMLSelectElement);
  const reviewer = find("reviewer", HTMLInputElement);
  const next = latest();

  let place = { from: "", to: "", q: "", writable: false };
  /** @type {Row[]} The first row is on show. */
  let rows = [];
  /** @type {Step[]} */
  let steps = [];
  let isSaving = false;

  const skipped = () => steps.filter(({ decision }) => !decision).map(({ row }) => row.source);

  /** Fetches the rows to come. The one on show stays, so that no key decides another. */
  async function refresh() {
    const [signal, passed] = [next(), skipped()];
    const k = Math.min(ROWS_AHEAD + passed.length, MOST_ROWS);
    const paging = { order: order.value, k, offset: ROWS_AHEAD + passed.length - k };
    try {
      const { from, to } = place;
      const queue = await get("review", { from, to, ...paging, reviewer: reviewerName() }, signal);
      const [current] = rows;
      const coming = queue.rows.filter(
        ({ source }) => source !== current?.source && !passed.includes(source),
      );
      rows = current ? [current, ...coming] : coming;
      showProgress(queue);
      if (!current && (rows.length > 0 || queue.unranked === 0)) showRow(queue.open);
      showAround();
      if (queue.unranked > 0 && !section.hidden) await refresh();
    } catch (error) {
      if (signal.aborted) return;
      fill(problem, failure(error, restart));
      if (rows.length === 0) fill(stage);
    }
  }

  function restart() {
    rows = [];
    fill(problem);
    fill(stage, loading("Ranking the terms…"));
    showAround();
    return refresh();
  }

  /**
   * Sends decisions, and moves on only once the server has them.
   * @param {Decision[]} decisions
   * @param {(undoing: Decision[]) => void} moveOn
   */
  async function step(decisions, moveOn) {
    if (isSaving) return;
    const before = steps;
    isSaving = true;
    stage.ariaBusy = "true";
    const undoing = [];
    try {
      for (const decision of decisions) undoing.push(...(await record(decision)));
    } catch (error) {
      return fill(problem, failure(error));
    } finally {
      isSaving = false;
      stage.ariaBusy = null;
    }
    // The languages were changed meanwhile.
    if (steps !== before) return;
    moveOn(undoing);
    fill(problem);
    if (rows.length > 0) showRow();
    else fill(stage, loading("Ranking the terms…"));
    stage.focus({ preventScroll: true });
    showAround();
    await refresh();
  }

  /**
   * @param {"accept" | "reject" | "skip"} verb
   * @param {{ term: string, lang: string }} [correction]
   */
  function decide(verb, correction) {
    const [row] = rows;
    const suggestion = row?.hits[0];
    if (!row || !suggestion || (verb !== "skip" && !place.writable)) return;
    const { term: target, lang: to } = correction ?? suggestion;
    const instead_of = correction && suggestion.term;
    const pair = { from: row.lang, to, source: row.source, target, instead_of };
    const decision = verb === "skip" ? undefined : { ...pair, decision: verb };
    return step(decision ? [decision] : [], (undoing) => {
      steps.push({ row, decision, undoing });
      rows = rows.filter(({ source }) => source !== row.source);
    });
  }

  function undo() {
    const last = steps.at(-1);
    if (!last) return;
    return step(last.undoing, () => {
      steps.pop();
      rows = [last.row, ...rows.filter(({ source }) => source !== last.row.source)];
    });
  }

  /** @param {number} open */
  function showRow(open = 0) {
    const [row] = rows;
    const [hit, ...runnersUp] = row?.hits ?? [];
    if (!row || !hit) {
      const rest = "The rest were skipped, or are with other reviewers.";
      const why = open > 0 ? rest : "No suggestion is waiting.";
      fill(stage, empty("Nothing left to review", `${why} Download the termbase to keep a copy.`));
      return announce("Nothing left to review.");
    }
    const runnerUp = (/** @type {import("./api.js").Hit} */ other, /** @type {number} */ at) => {
      const label = [quoted(other.term, other.lang), confidence(other)];
      const choose = keyButton(`${at + 1}`, () => decide("accept", other), ...label);
      choose.disabled = !place.writable;
      return h("li", {}, choose);
    };
    const actions = [
      keyButton("A", () => decide("accept"), "Accept"),
      keyButton("R", () => decide("reject"), "Reject"),
      keyButton("C", () => correct(hit), "Correct"),
    ];
    actions[0]?.classList.add("primary");
    for (const action of actions) action.disabled = !place.writable;
    const skip = keyButton("S", () => decide("skip"), "Skip");
    const example = row.example && h("q", { lang: row.lang, dir: "auto" }, row.example);
    const source = side(row.source, row.lang, row.definition, example);
    const target = side(hit.term, hit.lang, hit.definition, confidence(hit));
    const card = h(
      "article",
      { class: "card suggestion", "aria-label": "The pair to review" },
      h("div", { class: "sides" }, source, target),
      h("div", { class: "row actions" }, ...actions, skip),
      h("div", { id: "correcting" }),
      runnersUp.length > 0 && h("h2", {}, "Or accept a runner-up instead"),
      h("ol", { class: "runners-up" }, ...runnersUp.map(runnerUp)),
    );
    const readOnly = "This server is read-only. Start it with --writable to record decisions.";
    fill(stage, !place.writable && caution(readOnly), card);
    announce(`${row.source}: ${hit.term}, ${percent(hit.confidence)}`);
  }

  /** @param {import("./api.js").Hit} hit */
  function correct({ term, lang }) {
    const holder = find("correcting", HTMLElement);
    const input = h("input", {
      id: "correction",
      value: term,
      lang,
      dir: "auto",
      required: true,
      "aria-label": "The right translation",
    });
    const form = h(
      "form",
      { class: "row" },
      h("div", { class: "combo" }, input),
      h("button", { class: "primary" }, "Accept this"),
    );
    addCompletion(input, () => lang);
    onSubmit(form, () => decide("accept", { term: input.value.trim(), lang }));
    form.addEventListener("keydown", ({ key }) => {
      if (key !== "Escape") return;
      fill(holder);
      stage.focus();
    });
    fill(holder, form);
    input.focus();
    input.select();
  }

  function showAround() {
    const past = steps.slice(-4).reverse().map(stepLine);
    const coming = rows.slice(1, 6).map((row) => {
      return pairLine(row, h("span", { class: "figure" }, percent(row.hits[0]?.confidence ?? 0)));
    });
    const decided = pairList("Just decided", past, keyButton("U", undo, "Undo"));
    fill(find("around", HTMLElement), decided, pairList("Up next", coming));
  }

  // A key presses the button that names it, so a disabled or absent button takes none.
  addEventListener("keydown", (event) => {
    const isTyping =
      event.target instanceof Element && event.target.matches("input, select:not(#order)");
    const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
    if (section.hidden || isTyping || isShortcut || event.repeat) return;
    // On a Cyrillic or Arabic keyboard, the key's place counts.
    const key = /^[a-z0-9]$/i.test(event.key)
      ? event.key.toUpperCase()
      : event.code.replace(/^(Key|Digit)/, "");
    const button = [...section.querySelectorAll("button")].find(
      ({ ariaKeyShortcuts }) => ariaKeyShortcuts === key,
    );
    if (!button) return;
    event.preventDefault();
    button.click();
  });
  order.addEventListener("change", restart);
  reviewer.value = reviewerName();
  reviewer.addEventListener("change", () => {
    keepReviewerName(reviewer.value);
    restart();
  });
  onSubmit(find("download", HTMLFormElement), () =>
    download(find("format", HTMLSelectElement).value).catch((error) =>
      fill(problem, failure(error)),
    ),
  );

  return (/** @type {import("./api.js").Place} */ shown) => {
    if (shown.from !== place.from || shown.to !== place.to) steps = [];
    place = shown;
    find("reviewer-label", HTMLElement).hidden = !place.writable;
    fill(find("progress", HTMLElement));
    return restart();
  };
}

/** @param {import("./api.js").Queue} queue */
function showProgress({ open, approved, unranked }) {
  const parts = [`${counted(approved, "term")} approved`, `${open.toLocaleString("en")} to review`];
  if (unranked > 0) parts.push(`ranking ${unranked.toLocaleString("en")} more…`);
  const done = bar(approved / Math.max(approved + open + unranked, 1), "sure");
  fill(find("progress", HTMLElement), done, h("p", { class: "hint" }, parts.join(" · ")));
}

/**
 * @param {string} key
 * @param {() => unknown} onclick
 * @param {import("./dom.js").Child[]} label
 */
function keyButton(key, onclick, ...label) {
  const hint = h("kbd", { "aria-hidden": "true" }, key);
  return h("button", { type: "button", "aria-keyshortcuts": key, onclick }, hint, ...label);
}

/**
 * @param {string} term
 * @param {string} lang
 * @param {string | null | undefined} definition
 * @param {import("./dom.js").Child} extra
 */
function side(term, lang, definition, extra) {
  return h(
    "div",
    {},
    h("h2", {}, languageName(lang)),
    h("p", { class: "headword", lang, dir: "auto" }, term),
    definition && h("p", { class: "definition", dir: "auto" }, definition),
    extra,
  );
}

/**
 * @param {string} title
 * @param {Node[]} lines
 * @param {Node} [button]
 */
function pairList(title, lines, button) {
  const list = h("ol", { class: "pairs", "aria-label": title }, ...lines);
  const header = h("header", {}, h("h2", {}, title), button);
  return lines.length > 0 && h("div", { class: "card" }, header, list);
}

/** @param {Step} step */
function stepLine({ row, decision }) {
  const verdict = decision ? `${decision.decision}ed` : "skipped";
  return pairLine(row, badge(verdict), decision?.target);
}

/**
 * @param {Row} row
 * @param {Node} mark
 * @param {string} [target] The translation, if it is not the row's first hit.
 */
function pairLine({ source, lang, hits: [hit] }, mark, target = hit?.term ?? "") {
  return h("li", {}, h("span", {}, quoted(source, lang), " → ", quoted(target, hit?.lang)), mark);
}
