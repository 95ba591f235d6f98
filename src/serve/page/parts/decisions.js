// Saves a decision on a pair, and asks if someone has decided otherwise meanwhile.

/** @import { Decision } from "../types.js" */

import { h, quoted } from "../core/dom.js";
import { Save } from "../core/saves.js";

/** @param {Pick<Decision, "source" | "from" | "target" | "to">} pair */
export const pairOf = ({ source, from, target, to }) =>
  h("span", { dir: "ltr" }, quoted(source, from), " → ", quoted(target, to));

/**
 * @param {Decision} decision
 * @param {() => number} asOf The latest change that the user has seen.
 */
export function decide(decision, asOf) {
  const label = [decision.decision === "accept" ? "Accept " : "Reject ", pairOf(decision)];
  const save = new Save(label, () => ({
    route: "decisions",
    body: { ...decision, as_of: asOf() },
  }));
  const insist = () => {
    save.remedy = () => undefined;
    save.enqueue(() => ({ route: "decisions", body: decision }));
  };
  save.remedy = ({ kind }) => (kind === "conflict" ? ["Decide anyway", insist] : undefined);
  return save;
}
