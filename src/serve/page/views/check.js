// The view "Check": where a translation departs from the termbase, marked in its text.

/** @import { Findings, MarkedFinding, Place, View } from "../types.js" */

import { get } from "../core/api.js";
import {
  badge,
  button,
  counted,
  fill,
  find,
  h,
  languageName,
  marked,
  onSubmit,
  quoted,
} from "../core/dom.js";
import { encodingField, given } from "../parts/files.js";
import { announce, caution, empty, loader, loading } from "../parts/notices.js";

const FINDINGS_AT_ONCE = 50;

/** @returns {View} */
export function checkView() {
  const source = find("check-source", HTMLTextAreaElement);
  const target = find("check-target", HTMLTextAreaElement);
  const translated = find("check-file", HTMLInputElement);
  const original = find("check-original", HTMLInputElement);
  const consistency = find("consistency", HTMLInputElement);
  const outcome = find("findings", HTMLElement);
  const [load, encoding] = [loader(outcome), encodingField()];
  /** @type {Place} */
  let place;
  /** @type {(() => Promise<object> | object) | undefined} What is checked again in other languages. */
  let subject;

  const segment = () => ({ segment: { source: source.value, target: target.value } });

  async function files() {
    const read = (/** @type {HTMLInputElement} */ { files }) =>
      files?.[0] && given(files[0], encoding.input.value);
    return {
      file: await read(translated),
      source_file: await read(original),
      consistency: consistency.checked,
    };
  }

  /** @param {typeof subject} asked */
  const check = (asked) =>
    load(async (signal) => {
      subject = asked;
      if (!asked) {
        const advice =
          "Paste a text and its translation, or drop a file on this page: XLIFF, TMX, PO, a table, or a program's own messages.";
        return fill(outcome, empty("Does it keep to the termbase?", advice));
      }
      fill(outcome, loading("Checking…"));
      const { from, to } = place;
      const report = await get("findings", {}, signal, { from, to, ...(await asked()) });
      showFindings(report, FINDINGS_AT_ONCE);
      announce(counted(report.total, "finding"));
      outcome.scrollIntoView({ block: "nearest" });
    });

  /**
   * @param {Findings} report
   * @param {number} count
   */
  function showFindings(report, count) {
    const { segments, skipped, terms, total, findings } = report;
    const name = subject === files && translated.files?.[0]?.name;
    const scope = `${counted(terms, "term")} checked in ${counted(segments - skipped, "segment")}${name ? ` of ${name}` : ""}.`;
    const summary = skipped > 0 ? `${scope} Skipped as untranslated or waived: ${skipped}.` : scope;
    if (total === 0) return fill(outcome, empty("No findings", summary));
    const more = () => showFindings(report, count + FINDINGS_AT_ONCE);
    const isCut = count >= findings.length && total > findings.length;
    fill(
      outcome,
      h("h2", { class: "title" }, counted(total, "finding"), h("small", {}, summary)),
      ...findings.slice(0, count).map(card),
      count < findings.length && button("Show more", more),
      isCut &&
        caution(`These are the first ${findings.length}. The command termbridge verify lists all.`),
    );
  }

  const checkFiles = () => check(translated.files?.length ? files : undefined);
  consistency.closest("label")?.before(encoding.element);
  onSubmit(find("check-pair", HTMLFormElement), () => check(segment));
  onSubmit(find("check-files", HTMLFormElement), checkFiles).addEventListener("change", checkFiles);

  return {
    show(shown) {
      place = shown;
      [source.lang, target.lang] = [place.from, place.to];
      find("source-label", HTMLElement).textContent = `Source in ${languageName(place.from)}`;
      find("target-label", HTMLElement).textContent = `Translation in ${languageName(place.to)}`;
      return check(subject);
    },
    drop(dropped) {
      if (dropped.length > 2) {
        return load(() =>
          fill(outcome, caution("Drop one file at a time, or one with its source.")),
        );
      }
      const namesTarget = (/** @type {File} */ { name }) =>
        name
          .toLowerCase()
          .split(/[^a-z]+/)
          .includes(place.to.split("-")[0] ?? "");
      const [first, second] = dropped.toSorted((a, b) => +namesTarget(b) - +namesTarget(a));
      choose(translated, first);
      choose(original, second);
      return checkFiles();
    },
  };
}

/**
 * @param {HTMLInputElement} input
 * @param {File} [file]
 */
function choose(input, file) {
  const transfer = new DataTransfer();
  if (file) transfer.items.add(file);
  input.files = transfer.files;
}

/** @param {MarkedFinding} one */
function card({ finding: { kind, line, id, source, target }, advice, marks }) {
  const isGuess = ["missing", "translated"].includes(kind) && Boolean(marks[1]?.length);
  const side = (/** @type {string} */ text, /** @type {number} */ at) =>
    h(
      "p",
      { class: `marked ${at === 0 ? "" : isGuess ? "guessed" : "faulty"}`, dir: "auto" },
      ...marked(text, marks[at] ?? []),
    );
  const where = [line !== null && `Line ${line}`, line !== null && id && " · ", id && quoted(id)];
  return h(
    "article",
    { class: "card finding" },
    h("header", {}, h("h3", {}, advice), badge(kind)),
    h("div", { class: "sides" }, ...[source, target].map(side)),
    isGuess && h("p", { class: "hint" }, "What is marked in the translation is a guess."),
    where.some(Boolean) && h("p", { class: "hint" }, ...where),
  );
}
