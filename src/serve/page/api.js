// The server's routes, and the shapes of their answers.

/**
 * @typedef {{ name: string, value: string, lang?: string, role?: string }} Field
 * @typedef {{ lang: string, text: string, status?: string, fields?: Field[] }} Term
 * @typedef {{ id: string, source: string | null, terms: Term[], fields: Field[] }} Concept
 * @typedef {{ name: string, value: number, effect: number }} Reason
 * @typedef {{ source: string, target: string, taught_by: string[][] }} WordMatch
 * @typedef {{ evidence: Reason[], words: WordMatch[], competing_term?: string }} Explanation
 * @typedef {{ term: string, lang: string, confidence: number, origin: string, status?: string,
 *   matched?: string, closeness?: string, inexact?: boolean, concept?: string,
 *   definition?: string, explanation?: Explanation }} Hit
 * @typedef {{ query: string, hits: Hit[], forbidden?: { term: string, preferred: string | null }[] }} Answer
 * @typedef {{ text: string, lang: string, weight: number, basis: string }} Alternative
 * @typedef {{ text: string, range: { start: number, end: number }, boost: number,
 *   excluded: boolean, alternatives: Alternative[] }} Span
 * @typedef {{ query: string, spans: Span[], required: number[][], untranslated?: string[] }} Expansion
 * @typedef {{ span: number, alternative: number, ranges: Span["range"][] }} Match
 * @typedef {{ found: boolean, matches: Match[] }} Trial
 * @typedef {{ source: string, lang: string, hits: Hit[], definition: string | null, example: string | null }} Row
 * @typedef {{ rows: Row[], open: number, approved: number, unranked: number }} Queue
 * @typedef {{ terms: Record<string, number>, concepts: number, decisions: number,
 *   pairs: string[][], model: string | null, writable: boolean }} Summary
 * @typedef {{ index: Summary, lookup: Answer, complete: { terms: Term[] },
 *   concepts: { concepts: Concept[] }, review: Queue, expand: Expansion }} Answers
 * @typedef {{ from: string, to: string, source: string, target: string, decision: string,
 *   instead_of?: string }} Decision
 * @typedef {Record<string, string | number | boolean>} Parameters
 */

/**
 * What the address says is to be shown.
 * @typedef {{ from: string, to: string, q: string, writable: boolean }} Place
 */

const TOKEN = "termbridge-token";
const REVIEWER = "termbridge-reviewer";

export class Refusal extends Error {
  /**
   * @param {string} kind
   * @param {string} message
   */
  constructor(kind, message) {
    super(message.charAt(0).toUpperCase() + message.slice(1) + ".");
    this.kind = kind;
  }
}

/** @param {string} token */
export function keepToken(token) {
  sessionStorage.setItem(TOKEN, token);
}

export const hasToken = () => sessionStorage.getItem(TOKEN) !== null;

/**
 * @param {string} route
 * @param {Parameters} parameters
 * @param {RequestInit} init
 */
async function request(route, parameters, init = {}) {
  const query = new URLSearchParams(Object.entries(parameters).map(([k, v]) => [k, String(v)]));
  const headers = new Headers(init.headers);
  const token = sessionStorage.getItem(TOKEN);
  if (token !== null) headers.set("Authorization", `Bearer ${token}`);
  const response = await fetch(`v1/${route}?${query}`, { ...init, headers }).catch(() => {
    throw new Refusal("unreachable", "the server does not answer; check that it is running");
  });
  if (response.ok) return response;
  const other = { kind: "other", message: `the server answered with status ${response.status}` };
  const { error = other } = await response.json().catch(() => ({}));
  throw new Refusal(error.kind, error.message);
}

/**
 * @template {keyof Answers} Route
 * @param {Route} route
 * @param {Parameters} parameters
 * @param {AbortSignal} [signal]
 * @returns {Promise<Answers[Route]>}
 */
export async function get(route, parameters, signal) {
  return (await request(route, parameters, { signal })).json();
}

/**
 * A change resolves once it is on the disk.
 * @param {string} route
 * @param {object} body
 * @param {Parameters} parameters
 * @param {AbortSignal} [signal]
 */
function post(route, body, parameters = {}, signal) {
  const headers = { "Content-Type": "application/json" };
  return request(route, parameters, {
    method: "POST",
    headers,
    body: JSON.stringify(body),
    signal,
  });
}

/**
 * Asks whether a query finds a document, and by which alternatives.
 * @param {{ from: string, to: string, q: string, text: string }} body
 * @param {Parameters} options
 * @param {AbortSignal} signal
 * @returns {Promise<Trial>}
 */
export async function match(body, options, signal) {
  return (await post("match", body, options, signal)).json();
}

/**
 * Reads a concept, with the version that an edit of it must name.
 * @param {string} id
 * @returns {Promise<{ concept: Concept, version: string }>}
 */
export async function readConcept(id) {
  const response = await request("concepts", { id });
  const [concept] = (await response.json()).concepts;
  if (!concept) throw new Refusal("not_found", "someone has removed this concept");
  return { concept, version: response.headers.get("ETag") ?? "*" };
}

/**
 * Is refused as `stale` if the concept no longer has this version.
 * @param {string} id
 * @param {string} version
 * @param {object[]} edits
 */
export function editConcept(id, version, edits) {
  const headers = { "Content-Type": "application/json", "If-Match": version };
  const init = { method: "PATCH", headers, body: JSON.stringify({ edits }) };
  return request("concepts", { id, reviewer: reviewerName() }, init);
}

export const reviewerName = () => localStorage.getItem(REVIEWER) ?? "";

/** @param {string} name */
export function keepReviewerName(name) {
  localStorage.setItem(REVIEWER, name);
}

/**
 * Gives the decisions that would undo this one.
 * @param {Decision} decision
 * @returns {Promise<Decision[]>}
 */
export async function record(decision) {
  const response = await post("decisions", { ...decision, reviewer: reviewerName() });
  return (await response.json()).undo;
}

/**
 * A plain link could not carry the token.
 * @param {string} format
 */
export async function download(format) {
  const response = await request("export", { format });
  const link = document.createElement("a");
  link.download = /"(.*)"/.exec(response.headers.get("Content-Disposition") ?? "")?.[1] ?? "";
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  URL.revokeObjectURL(link.href);
}

/** Gives a signal for each new request, and aborts the one before, whose answer is now stale. */
export function latest() {
  let controller = new AbortController();
  return () => {
    controller.abort();
    controller = new AbortController();
    return controller.signal;
  };
}
