// The rows that one tab is dealt to review, and the steps that its user has taken through them.

/** @import { Decision, ReviewPage, ReviewRow } from "../types.js" */
/** @import { Save } from "../core/saves.js" */

import { get, randomKey, request } from "../core/api.js";
import { decide } from "../parts/decisions.js";

/**
 * @typedef {ReviewRow & { asOf: () => number }} DealtRow
 * @typedef {{ row: DealtRow, decision?: Decision, save?: Save }} Step A skip has only its row.
 */

const ROWS_AHEAD = 8;
/** The most that the server gives at once. */
const MOST_ROWS = 100;
/** The server keeps this tab's rows from all others. */
const session = randomKey();

export class Deck {
  /** @type {DealtRow[]} The first is on show. */
  rows = [];
  /** @type {Step[]} */
  steps = [];
  /** @type {ReviewPage | undefined} */
  page;
  #sealed = 0;

  /**
   * @param {string} from
   * @param {string} to
   */
  constructor(from, to) {
    this.languages = { from, to };
  }

  /**
   * The terms that the server may still deal, though the user has skipped or decided them.
   * @param {number} asOf
   */
  #passed(asOf) {
    const isPassed = (/** @type {Step} */ { save }) =>
      !save ||
      (save.stands && (save.latest.state === "pending" || (save.latest.change ?? 0) > asOf));
    return new Set(this.steps.filter(isPassed).map(({ row }) => row.source));
  }

  /**
   * Fetches the rows to come. The one on show stays, so that no key decides another.
   * @param {string} order
   * @param {AbortSignal} signal
   */
  async deal(order, signal) {
    const wanted = ROWS_AHEAD + this.#passed(Infinity).size;
    const k = Math.min(wanted, MOST_ROWS);
    const page = await get(
      "review",
      { ...this.languages, order, session, k, offset: wanted - k },
      signal,
    );
    const [kept, passed] = [this.rows.slice(0, 1), this.#passed(page.as_of)];
    const coming = page.rows.filter(
      ({ source }) => source !== kept[0]?.source && !passed.has(source),
    );
    this.rows = [...kept, ...coming.map((row) => ({ ...row, asOf: () => page.as_of }))];
    this.page = page;
  }

  /** Lets other reviewers have this tab's rows at once. */
  release() {
    this.rows = [];
    const parameters = { ...this.languages, session, k: 0 };
    request({ route: "review", parameters, outlivesPage: true }).catch(() => {});
  }

  /**
   * Moves on at once, while the decision waits in the queue of saves.
   * @param {Decision["decision"] | "skip"} verb
   * @param {{ term: string, lang: string }} [correction]
   */
  step(verb, correction) {
    const row = this.rows.shift();
    const suggestion = row?.hits[0];
    if (!row || !suggestion) return;
    if (verb === "skip") return void this.steps.push({ row });
    const { term: target, lang: to } = correction ?? suggestion;
    // A decision has one tag for both, so a suggestion in another variety is left undecided.
    const instead_of = correction?.lang === suggestion.lang ? suggestion.term : undefined;
    const decision = { from: row.lang, to, source: row.source, target, instead_of, decision: verb };
    const save = decide(decision, row.asOf);
    this.#follow(save, row, true);
    this.steps.push({ row, decision, save });
  }

  /**
   * Puts a row on show when its decision is undone, and takes it away when that is redone.
   * @param {Save} save
   * @param {DealtRow} row
   * @param {boolean} decides
   */
  #follow(save, row, decides) {
    save.onUndo = (undoing) => {
      this.#takeOut(row);
      if (decides) this.rows.unshift({ ...row, asOf: () => undoing.change ?? row.asOf() });
      this.#follow(undoing, row, !decides);
    };
  }

  /** @param {DealtRow} row */
  #takeOut({ source }) {
    this.rows = this.rows.filter((other) => other.source !== source);
  }

  /** Keeps `undo` from reaching back past a change that was no step. */
  seal() {
    this.#sealed = this.steps.length;
  }

  /** The step that `undo` would take back. It may have been refused. */
  get lastStep() {
    return this.steps.slice(this.#sealed).findLast(({ save }) => !save?.undoing?.stands);
  }

  undo() {
    const step = this.lastStep;
    if (!step || step.save) return step?.save?.undo();
    this.steps.splice(this.steps.indexOf(step), 1);
    this.#takeOut(step.row);
    this.rows.unshift(step.row);
  }
}
