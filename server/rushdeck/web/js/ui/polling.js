/** Resources that stay fresh by polling, gently enough for a classroom behind one address. */

import { ApiError, hasCode } from "../api/http.js";
import { html, useEffect, useLayoutEffect, useRef, useState } from "../view.js";
import { Icon } from "./icons.js";
import { tabHidden } from "./tab.js";

const RETRY_MS = 3000;
/** The share of a wait that is added at random, so that a crowd does not ask together. */
const JITTER = 0.25;

/** @param {unknown} error */
const isRefusal = (error) =>
  ["forbidden", "unauthorized", "not_found"].some((code) => hasCode(error, code));

/** @template T @typedef {import("./hooks.js").Resource<T> & {set: (data: T) => void}} Polled */

/**
 * Like `useResource`, but the next request waits for the last answer and for `Retry-After`. A
 * hidden tab stops, and catches up when it is shown. `set` takes an answer that came another way.
 * @template T
 * @param {() => Promise<T>} load
 * @param {unknown[]} keys What it is. An answer for other keys is never shown.
 * @param {(data: T) => number} waitMs
 * @param {unknown} [version] Loads it again at once when this changes.
 * @returns {Polled<T>}
 */
export function usePolled(load, keys, waitMs, version) {
  const key = JSON.stringify(keys);
  const [state, setState] = useState(/** @type {{key?: string, data?: T, error?: unknown}} */ ({}));
  const latest = useRef({ load, waitMs });
  latest.current = { load, waitMs };
  const controls = useRef({ reload() {}, set(/** @type {T} */ _data) {} });

  useLayoutEffect(() => {
    let timer = 0;
    // Counts requests and `set`s, so that a slow answer cannot replace a newer one.
    let turn = 0;
    let due = false;
    /** @param {number} ms */
    const schedule = (ms) => {
      clearTimeout(timer);
      timer = setTimeout(poll, ms * (1 + JITTER * Math.random()));
    };
    /** @param {T} data */
    const set = (data) => {
      turn += 1;
      setState({ key, data });
      schedule(latest.current.waitMs(data));
    };
    /** @param {unknown} error */
    const fail = (error) => {
      const refused = isRefusal(error);
      setState((old) => ({ ...(old.key === key && !refused && old), key, error }));
      const askedMs = error instanceof ApiError ? (error.retryAfterS ?? 0) * 1000 : 0;
      if (!refused) schedule(Math.max(askedMs, RETRY_MS));
    };
    const request = () => {
      clearTimeout(timer);
      const own = ++turn;
      latest.current.load().then(
        (data) => own === turn && set(data),
        (error) => own === turn && fail(error),
      );
    };
    const poll = () => {
      due = tabHidden.value;
      if (!due) request();
    };
    controls.current = { reload: poll, set };
    request();
    const unsubscribe = tabHidden.subscribe(() => due && poll());
    addEventListener("online", poll);
    return () => {
      removeEventListener("online", poll);
      turn += 1;
      controls.current = { reload() {}, set() {} };
      clearTimeout(timer);
      unsubscribe();
    };
  }, [key]);

  const loaded = useRef({ key, version });
  useEffect(() => {
    if (loaded.current.key === key && loaded.current.version !== version) controls.current.reload();
    loaded.current = { key, version };
  }, [key, version]);

  return {
    ...(state.key === key && state),
    reload: () => controls.current.reload(),
    set: (data) => controls.current.set(data),
  };
}

/**
 * Polls one page of a list, so that a long list costs no more than a short one.
 * @template {{next: string | null}} Page
 * @param {(cursor: string | null) => Promise<Page>} load
 * @param {unknown[]} keys @param {(page: Page) => number} waitMs @param {unknown} [version]
 * @returns {[Polled<Page>, import("../view.js").Children]} The page, and the buttons that turn it.
 */
export function usePolledPage(load, keys, waitMs, version) {
  const key = JSON.stringify(keys);
  const [trail, setTrail] = useState({ key, cursors: /** @type {string[]} */ ([]) });
  const cursors = trail.key === key ? trail.cursors : [];
  const cursor = cursors.at(-1) ?? null;
  const page = usePolled(() => load(cursor), [key, cursor], waitMs, version);
  const next = page.data?.next;
  // Not `disabled`, which would drop the keyboard's focus.
  const pager =
    (next || cursor) &&
    html`<div class="pager">
      <button class="button small" aria-disabled=${!cursor}
        onClick=${() => setTrail({ key, cursors: cursors.slice(0, -1) })}><${Icon} name="back" />Previous</button>
      <button class="button small" aria-disabled=${!next}
        onClick=${() => next && setTrail({ key, cursors: [...cursors, next] })}>Next<${Icon} name="forward" /></button>
    </div>`;
  return [page, pager];
}
