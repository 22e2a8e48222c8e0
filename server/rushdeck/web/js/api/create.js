/** Making a race or a tournament once, however often an answer is lost. */

import { post } from "./http.js";

/** The keys of the requests that have yet to succeed. @type {Map<string, string>} */
const keys = new Map();

const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-").padEnd(16, "0");

/**
 * After a failure, the same request again gets what the first made, if it made anything.
 * @template T @param {string} path @param {object} settings
 * @param {(made: any) => T} finish The steps that follow. They may be run again.
 * @returns {Promise<Awaited<T>>}
 */
export async function create(path, settings, finish) {
  const request = JSON.stringify([path, settings]);
  const repeatedKey = keys.get(request);
  const idempotency_key = repeatedKey ?? newKey();
  keys.set(request, idempotency_key);
  const made = await post(path, { ...settings, idempotency_key });
  if (repeatedKey && (made.status === "finished" || made.status === "cancelled")) {
    keys.delete(request);
    return create(path, settings, finish);
  }
  const result = await finish(made);
  keys.delete(request);
  return result;
}
