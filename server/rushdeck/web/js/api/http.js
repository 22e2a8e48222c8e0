/** Requests to the public API. Every address is relative to the page. */

import { banMessage } from "./ban.js";
import { session, signedOutName } from "./session.js";

const TIMEOUT_MS = 20_000;
const UNREACHABLE = "The server cannot be reached. Check your connection and try again.";

export class ApiError extends Error {
  /** @param {string} code @param {string} message @param {number} [retryAfterS] */
  constructor(code, message, retryAfterS) {
    super(message);
    this.code = code;
    this.retryAfterS = retryAfterS;
  }
}

/** @param {unknown} error @param {string} code */
export const hasCode = (error, code) => error instanceof ApiError && error.code === code;

/** @param {string} path */
export const apiUrl = (path) => new URL(`api/v1/${path}`, location.href).href;

/** @param {string} path */
export const socketUrl = (path) => apiUrl(path).replace(/^http/, "ws");

/** @param {string} method @param {string} path @param {object} [body]
 * @param {string} [token] */
export async function send(method, path, body, token = session.value?.token) {
  const response = await fetch(apiUrl(path), {
    method,
    headers: {
      ...(token && { Authorization: `Bearer ${token}` }),
      ...(body && { "Content-Type": "application/json" }),
    },
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch(() => {
    throw new ApiError("unreachable", UNREACHABLE);
  });
  if (response.ok) return response;

  // A proxy's error page is not the API's JSON.
  const { error } = await response.json().catch(() => ({}));
  if (error?.code === "unauthorized" && token && token === session.value?.token) {
    signedOutName.set(session.value.player.name);
    session.set(null);
    if (method === "GET" && !/^me\b/.test(path)) return send(method, path);
    throw new ApiError(error.code, "You have been signed out. Sign in again.");
  }
  // A refused sign-in is about somebody else.
  if (error?.code === "banned" && path !== "tokens" && token && token === session.value?.token) {
    banMessage.set(error.message);
  }
  const busy = response.status === 429 || response.status === 503;
  const retryAfterS = (busy && Number(response.headers.get("Retry-After"))) || undefined;
  throw new ApiError(error?.code ?? "unreachable", error?.message ?? UNREACHABLE, retryAfterS);
}

/** @param {string} path @param {Record<string, string | number | boolean | null | undefined>} [query] */
export async function get(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value != null);
  const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  return (await send("GET", given.length ? `${path}?${search}` : path)).json();
}

/** Like `get`, but waits and asks again for as long as a busy server says to.
 * @param {string} path @param {AbortSignal} signal @param {() => void} [onWait] */
export async function getWithRetry(path, signal, onWait) {
  for (;;) {
    signal.throwIfAborted();
    try {
      return await get(path);
    } catch (error) {
      const delayS = error instanceof ApiError && error.retryAfterS;
      if (!delayS) throw error;
      onWait?.();
      // Jitter, so that those who were refused together do not return together.
      await new Promise((resolve) => setTimeout(resolve, delayS * 1000 + Math.random() * 500));
    }
  }
}

/** @param {string} path @param {object} [body] */
export const post = async (path, body) => (await send("POST", path, body)).json();

/** @param {string} path @param {object} body */
export const patch = async (path, body) => (await send("PATCH", path, body)).json();
