// The one way to change the index: a queue that sends each change in order, until it is answered.

/** @import { Call, Child } from "../types.js" */

import { randomKey, Refusal, request } from "./api.js";

const REVIEWER = "termbridge-reviewer";
const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 8000;
/** After these the change is sent again. Its key keeps it from being made twice. */
const PASSING = ["unanswered", "busy", "timeout", "unauthorized"];

/** Fires `progress` whenever a save moves on, and `change` when the index has changed. */
export const saves = new EventTarget();
/** @type {Save[]} The first is being sent. */
export const pending = [];
/** @type {Set<Save>} What was refused, until the user has dealt with it. */
export const refused = new Set();
/** @type {Save | undefined} */
export let lastSaved;
let endPause = () => {};

export const reviewerName = () => localStorage.getItem(REVIEWER) ?? "";

/** @param {string} name */
export const keepReviewerName = (name) => localStorage.setItem(REVIEWER, name);

const notify = () => saves.dispatchEvent(new Event("progress"));

export class Save {
  /** @type {"pending" | "saved" | "refused"} */
  state = "pending";
  /** @type {number | undefined} Its number in the history, unless it changed nothing. */
  change;
  /** @type {Refusal | undefined} Why it was refused, or is still pending. */
  error;
  /** @type {Save | undefined} The save that takes this one back. */
  undoing;
  /** @type {Save | undefined} The save that this one takes back. */
  undoes;
  /** @type {(error: Refusal) => [string, () => unknown] | undefined} A way on from a refusal. */
  remedy = () => undefined;
  /** @type {(undoing: Save) => unknown} Lets a view follow an undo, wherever it was asked for. */
  onUndo = () => {};
  /** @type {() => Call | undefined} */
  #compose = () => undefined;
  #key = "";
  #reviewer = reviewerName();
  #settle = () => {};

  /**
   * Joins the queue.
   * @param {Child[]} label
   * @param {() => Call | undefined} compose Runs when all earlier saves have been answered.
   */
  constructor(label, compose) {
    this.label = label;
    this.settled = this.enqueue(compose);
  }

  /**
   * @param {() => Call | undefined} [compose] The default sends the same request again.
   * @returns {Promise<void>}
   */
  enqueue(compose) {
    if (compose) [this.#compose, this.#key] = [compose, randomKey()];
    [this.state, this.error] = ["pending", undefined];
    refused.delete(this);
    if (pending.push(this) === 1) queueMicrotask(drain);
    queueMicrotask(notify);
    return new Promise((resolve) => (this.#settle = resolve));
  }

  /** Sends the change until the server has either made it or refused it. */
  async send() {
    const call = this.#compose();
    for (let pause = FIRST_PAUSE_MS; call; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
      this.error = await this.#attempt(call);
      if (!this.error || !PASSING.includes(this.error.kind)) break;
      notify();
      const needsUser = this.error.kind === "unauthorized";
      await new Promise((resolve) => {
        endPause = () => resolve(undefined);
        if (!needsUser) setTimeout(resolve, pause);
      });
    }
    this.state = this.error ? "refused" : "saved";
    if (this.error) refused.add(this);
    else if (call) lastSaved = this;
    this.#settle();
  }

  /** @param {Call} call */
  async #attempt(call) {
    const parameters = { ...call.parameters, reviewer: this.#reviewer };
    const headers = { ...call.headers, "Idempotency-Key": this.#key };
    try {
      const reply = await request({ ...call, parameters, headers });
      this.change = Number(reply.headers.get("Termbridge-Change")) || undefined;
    } catch (error) {
      return error instanceof Refusal ? error : new Refusal("other", String(error));
    }
  }

  /**
   * Whether the change stands, or will once the queue is done.
   * @returns {boolean}
   */
  get stands() {
    return this.state !== "refused" && !this.undoing?.stands;
  }

  /**
   * The last of this save, its undo, the undo of that, and so on.
   * @returns {Save}
   */
  get latest() {
    return this.undoing?.latest ?? this;
  }

  /** Takes the change back through the history, even if it has not been answered yet. */
  undo() {
    const label = this.undoes?.label ?? ["Undo: ", ...this.label];
    this.undoing = new Save(label, () => {
      refused.delete(this);
      return this.change ? undoCall(this.change) : undefined;
    });
    this.undoing.undoes = this.undoes ? undefined : this;
    this.onUndo(this.undoing);
  }

  dismiss() {
    refused.delete(this);
    if (lastSaved === this) lastSaved = undefined;
    notify();
  }
}

/** @param {number} change */
export const undoCall = (change) => ({ route: "undo", body: { change } });

export const retryNow = () => endPause();

async function drain() {
  for (let [first] = pending; first; [first] = pending) {
    await first.send();
    pending.shift();
    notify();
    // A refusal often means that someone else has changed the index.
    saves.dispatchEvent(new Event("change"));
  }
}

addEventListener("online", retryNow);
addEventListener("beforeunload", (event) => {
  if (pending.length + refused.size > 0) event.preventDefault();
});
