// The view "Review": one suggestion at a time, decided from the keyboard.

/** @import { Child, Hit, Place, ReviewPage, View } from "../types.js" */
/** @import { Save } from "../core/saves.js" */
/** @import { DealtRow, Step } from "./deck.js" */

import { go } from "../core/address.js";
import { latest, oneAtATime } from "../core/api.js";
import {
  badge,
  button,
  counted,
  fill,
  find,
  h,
  labelled,
  languageName,
  onSubmit,
  quoted,
} from "../core/dom.js";
import { saves } from "../core/saves.js";
import { addCompletion } from "../parts/completion.js";
import { pairOf } from "../parts/decisions.js";
import { bar, confidence, percent } from "../parts/hits.js";
import { keyButton } from "../parts/keys.js";
import { announce, empty, failure, loading, readOnly } from "../parts/notices.js";
import { openPreview } from "../parts/preview.js";
import { Deck } from "./deck.js";

/** Each request ranks more terms. After so many with no row, the user is asked. */
const MOST_ROUNDS = 6;
/** The server keeps a tab's rows for two minutes. */
const RENEWAL_MS = 60_000;

/** @returns {View} */
export function reviewView() {
  const section = find("review", HTMLElement);
  const stage = find("row", HTMLElement);
  const problem = find("review-error", HTMLElement);
  const order = find("order", HTMLSelectElement);
  const correcting = find("correcting", HTMLFormElement);
  const correction = find("correction", HTMLInputElement);
  const next = latest();
  let [deck, signal, isWritable, isDealing] = [new Deck("", ""), next(), false, false];
  /** @type {DealtRow | undefined} */
  let shown;

  const refresh = oneAtATime(async () => {
    const own = signal;
    try {
      isDealing = true;
      for (let round = 0; round < MOST_ROUNDS; round++) {
        await deck.deal(order.value, own);
        if (deck.rows.length > 0 || !deck.page?.unranked) break;
      }
      fill(problem);
    } catch (error) {
      if (own.aborted) return;
      fill(problem, failure(error, refresh));
    }
    isDealing = false;
    draw();
  });

  /** @param {() => unknown} move */
  function take(move) {
    move();
    stopCorrecting();
    isDealing = true;
    draw();
    refresh();
  }

  function dealAfresh() {
    signal = next();
    take(() => (deck.rows = []));
  }

  /** @type {Deck["step"]} */
  const step = (verb, hit) => void (deck.rows[0] && take(() => deck.step(verb, hit)));

  function draw() {
    const [row] = deck.rows;
    if (!row || row !== shown) fill(stage, row ? suggestion(row, isWritable, step) : noRow());
    if (row?.hits[0] && row !== shown) {
      announce(`${row.source}: ${row.hits[0].term}, ${percent(row.hits[0].confidence)}`);
    }
    if (shown && row !== shown) stopCorrecting();
    shown = row;
    actions.hidden = !row && !isDealing;
    fill(find("progress", HTMLElement), ...(deck.page ? progress(deck.page) : []));
    drawAround();
  }

  function drawAround() {
    const past = deck.steps.slice(-5).reverse().map(stepLine);
    const coming = deck.rows.slice(1, 6).map((row) => {
      return pairLine(row, h("span", { class: "figure" }, percent(row.hits[0]?.confidence ?? 0)));
    });
    const undo = deck.lastStep && keyButton("U", () => take(() => deck.undo()), "Undo");
    fill(
      find("around", HTMLElement),
      pairList("Just decided", past, undo),
      pairList("Up next", coming),
    );
  }

  function noRow() {
    if (isDealing) return loading("Ranking the terms…");
    if (problem.hasChildNodes()) return undefined;
    if (deck.page?.unranked) {
      const further = button("Look further", () => take(() => {}));
      return empty("None among the terms ranked so far", further);
    }
    const why = deck.page?.open
      ? "The rest were skipped, or are with other reviewers."
      : "No suggestion is waiting. To get some, import a plain list of terms in each language.";
    return empty("Nothing left to review", why);
  }

  /** The field is there even between two rows, so that what is typed is never a shortcut. */
  function correct() {
    const hit = deck.rows[0]?.hits[0];
    [correction.value, correction.lang] = [hit?.term ?? "", hit?.lang ?? deck.languages.to];
    correcting.hidden = false;
    correction.focus();
    correction.select();
  }

  function stopCorrecting() {
    if (correcting.contains(document.activeElement)) stage.focus({ preventScroll: true });
    correcting.hidden = true;
  }

  const deciding = [
    keyButton(
      "A",
      () => (correcting.hidden ? step("accept") : correcting.requestSubmit()),
      "Accept",
    ),
    keyButton("R", () => step("reject"), "Reject"),
    keyButton("C", correct, "Correct"),
  ];
  deciding[0]?.classList.add("primary");
  const actions = find("actions", HTMLElement);
  fill(
    actions,
    ...deciding,
    keyButton("S", () => step("skip"), "Skip"),
  );

  addCompletion(correction, () => correction.lang);
  onSubmit(correcting, () =>
    step("accept", { term: correction.value.trim(), lang: correction.lang }),
  );
  correcting.addEventListener("keydown", ({ key }) => key === "Escape" && stopCorrecting());
  order.addEventListener("change", () => go({ order: order.value }));
  find("accept-all", HTMLElement).addEventListener("click", () =>
    acceptAll(deck.languages, async ({ settled }) => {
      deck.seal();
      await settled;
      // The row on show may be among those that were accepted.
      if (correcting.hidden) dealAfresh();
    }),
  );
  saves.addEventListener("progress", draw);
  setInterval(() => section.hidden || document.hidden || refresh(), RENEWAL_MS);
  addEventListener("pagehide", () => deck.page && deck.release());

  return {
    show(/** @type {Place} */ { from, to, parameters, index, isRefresh }) {
      isWritable = index.writable;
      const isSame = from === deck.languages.from && to === deck.languages.to;
      if (isRefresh || (isSame && !correcting.hidden)) return refresh();
      if (!isSame) deck = new Deck(from, to);
      order.value = parameters.get("order") ?? "";
      if (order.selectedIndex < 0) order.selectedIndex = 0;
      for (const action of deciding) action.disabled = !isWritable;
      fill(find("review-notice", HTMLElement), !isWritable && readOnly());
      dealAfresh();
    },
  };
}

/**
 * @param {{ from: string, to: string }} languages
 * @param {(save: Save) => unknown} onConfirm
 */
function acceptAll(languages, onConfirm) {
  const least = h("input", {
    type: "number",
    min: 1,
    max: 100,
    step: "any",
    value: 95,
    required: true,
  });
  return openPreview({
    route: "approve",
    title: "Accept all sure suggestions",
    settings: h("form", {}, labelled("The least confidence, in percent", least)),
    body: () => ({ ...languages, min_confidence: least.valueAsNumber / 100 }),
    deed: ({ decisions }) => `Accept ${counted(decisions, "pair")}`,
    nothing: "No open suggestion is so sure.",
    order: "The least sure come first.",
    onConfirm,
  });
}

/**
 * @param {DealtRow} row
 * @param {boolean} isWritable
 * @param {Deck["step"]} step
 */
function suggestion({ hits: [hit, ...runnersUp], ...row }, isWritable, step) {
  if (!hit) return undefined;
  const runnerUp = (/** @type {Hit} */ other, /** @type {number} */ at) => {
    const label = [quoted(other.term, other.lang), confidence(other)];
    const choose = keyButton(`${at + 1}`, () => step("accept", other), ...label);
    choose.disabled = !isWritable;
    return h("li", {}, choose);
  };
  const source = side(row.source, row.lang, row.definition, row.example);
  const target = side(hit.term, hit.lang, hit.definition, row.target_example, confidence(hit));
  return h(
    "article",
    { class: "card suggestion", "aria-label": "The pair to review" },
    h("div", { class: "sides" }, source, target),
    runnersUp.length > 0 && h("h2", {}, "Or accept a runner-up instead"),
    h("ol", { class: "runners-up" }, ...runnersUp.map(runnerUp)),
  );
}

/** @param {ReviewPage} page */
function progress({ open, approved, unranked }) {
  const parts = [`${counted(approved, "term")} approved`, `${open.toLocaleString("en")} to review`];
  if (unranked > 0) parts.push(`${unranked.toLocaleString("en")} not ranked yet`);
  const done = bar(approved / Math.max(approved + open + unranked, 1), "sure");
  return [done, h("p", { class: "hint" }, parts.join(" · "))];
}

/**
 * @param {string} term
 * @param {string} lang
 * @param {string | null | undefined} definition
 * @param {string | null} example
 * @param {Child} [extra]
 */
function side(term, lang, definition, example, extra) {
  return h(
    "div",
    {},
    h("h2", {}, languageName(lang)),
    h("p", { class: "headword", lang, dir: "auto" }, term),
    extra,
    definition && h("p", { class: "definition", dir: "auto" }, definition),
    example && h("q", { lang, dir: "auto" }, example),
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
function stepLine({ row, decision, save }) {
  let mark = badge(decision ? `${decision.decision}ed` : "skipped");
  if (save?.latest.state === "pending") mark = badge("saving");
  else if (save?.state === "refused") mark = badge("not saved", "refused");
  else if (save && !save.stands) mark = badge("undone");
  return pairLine(row, mark, decision?.target);
}

/**
 * @param {DealtRow} row
 * @param {Node} mark
 * @param {string} [target] The translation, if it is not the row's first hit.
 */
function pairLine({ source, lang, hits: [hit] }, mark, target = hit?.term ?? "") {
  return h("li", {}, pairOf({ source, from: lang, target, to: hit?.lang ?? "" }), mark);
}
