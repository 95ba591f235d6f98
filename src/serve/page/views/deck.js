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
      !save || (save.stands && (save.state === "pending" || (save.change ?? 0) > asOf));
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
    const instead_of = correction && suggestion.term;
    const decision = { from: row.lang, to, source: row.source, target, instead_of, decision: verb };
    this.steps.push({ row, decision, save: decide(decision, row.asOf) });
  }

  /** The step that `undo` would take back. It may have been refused. */
  get lastStep() {
    return this.steps.findLast(({ save }) => !save?.undoing?.stands);
  }

  undo() {
    const step = this.lastStep;
    if (!step) return;
    const { row, save } = step;
    if (!save) this.steps.splice(this.steps.indexOf(step), 1);
    const undoing = save?.undo();
    const again = { ...row, asOf: () => undoing?.change ?? row.asOf() };
    this.rows = [again, ...this.rows.filter(({ source }) => source !== row.source)];
  }
}
