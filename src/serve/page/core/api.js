// Requests to the server. Each has a time limit, and waits for a new token if it needs one.

/** @import { Answers, Call, Parameters, Versioned } from "../types.js" */

const TOKEN = "termbridge-token";
const PATIENCE_MS = 20_000;
const LONG_PATIENCE_MS = 600_000;

export class Refusal extends Error {
  /**
   * @param {string} kind The server's, or `unanswered` if the request may have been carried out.
   * @param {string} message
   */
  constructor(kind, message) {
    // A message may begin with a term or a file's name, which keeps its case.
    super(message.replace(/^[a-z](?=[a-z]*[ ,])/, (first) => first.toUpperCase()) + ".");
    this.kind = kind;
  }
}

/** @type {(wasWrong: boolean) => Promise<string | undefined>} */
let askForToken = async () => undefined;
/** @type {Promise<unknown> | undefined} All requests wait for one answer. */
let asking;

/** @param {typeof askForToken} ask */
export function onMissingToken(ask) {
  askForToken = ask;
}

/**
 * Tells whether there is a token to try again with.
 * @param {string | null} refused
 */
async function renewToken(refused) {
  if (sessionStorage.getItem(TOKEN) !== refused) return true;
  asking ??= askForToken(refused !== null).then((token) => {
    if (token) sessionStorage.setItem(TOKEN, token);
    asking = undefined;
    return token;
  });
  return Boolean(await asking);
}

/**
 * Reads the whole answer, since that can stall too.
 * @param {Call} call
 * @param {string | null} token
 * @param {AbortSignal} [signal]
 */
async function exchange({ route, parameters = {}, body, isLong, ...call }, token, signal) {
  const given = Object.entries(parameters).filter(([, value]) => value !== undefined);
  const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  const headers = new Headers(call.headers);
  if (body) headers.set("Content-Type", "application/json");
  if (token !== null) headers.set("Authorization", `Bearer ${token}`);
  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort(), isLong ? LONG_PATIENCE_MS : PATIENCE_MS);
  try {
    const response = await fetch(`v1/${route}?${query}`, {
      method: call.method ?? (body ? "POST" : "GET"),
      headers,
      body: body && JSON.stringify(body),
      signal: AbortSignal.any(signal ? [signal, limit.signal] : [limit.signal]),
      keepalive: call.outlivesPage,
    });
    const blob = await response.blob();
    const json = async () => JSON.parse(await blob.text());
    return { status: response.status, headers: response.headers, blob, json };
  } catch {
    const why = limit.signal.aborted
      ? "the server has not answered in time"
      : "the server does not answer; check that it is running";
    throw new Refusal("unanswered", why);
  } finally {
    clearTimeout(timer);
  }
}

/**
 * @param {Call} call
 * @param {AbortSignal} [signal]
 * @returns {ReturnType<typeof exchange>}
 */
export async function request(call, signal) {
  const token = sessionStorage.getItem(TOKEN);
  const reply = await exchange(call, token, signal);
  if (reply.status === 200) return reply;
  if (reply.status === 401) {
    if (await renewToken(token)) return request(call, signal);
    throw new Refusal("unauthorized", "this server needs a token");
  }
  // A proxy that gave up waiting does not know what the server did.
  const kind = reply.status >= 500 ? "unanswered" : "other";
  const other = { kind, message: `the server answered with status ${reply.status}` };
  const { error = other } = await reply.json().catch(() => ({}));
  throw new Refusal(error.kind, error.message);
}

/**
 * Asks for something that changes nothing.
 * @template {keyof Answers} Route
 * @param {Route} route
 * @param {Parameters} parameters
 * @param {AbortSignal} [signal]
 * @param {object} [body]
 * @returns {Promise<Answers[Route]>}
 */
export async function get(route, parameters, signal, body) {
  const reply = await request({ route, parameters, body, isLong: Boolean(body) }, signal);
  const answer = await reply.json();
  signal?.throwIfAborted();
  return answer;
}

/**
 * Reads a concept, with the version that a change of it must name.
 * @param {string} id
 * @param {AbortSignal} [signal]
 * @returns {Promise<Versioned | undefined>}
 */
export async function readConcept(id, signal) {
  const reply = await request({ route: "concepts", parameters: { id } }, signal);
  const [concept] = (await reply.json()).concepts;
  return concept && { concept, version: reply.headers.get("ETag") ?? "*" };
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

/**
 * Gives a function that starts `work`, or has it run once more if it is running.
 * @param {() => Promise<unknown>} work
 */
export function oneAtATime(work) {
  let wanted = 0;
  return async () => {
    if (wanted++ > 0) return;
    try {
      for (let done = 0; done < wanted; await work()) done = wanted;
    } finally {
      wanted = 0;
    }
  };
}

/** `crypto.randomUUID` is missing from a page that is served over plain HTTP. */
export const randomKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
