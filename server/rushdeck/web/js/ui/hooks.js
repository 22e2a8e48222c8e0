/** Hooks that tie a component to stores, requests and time. */

import { useEffect, useLayoutEffect, useReducer, useRef, useState } from "../view.js";
import { messageOf, toast } from "./messages.js";
import { pageTitle } from "./tab.js";

const useRedraw = () => /** @type {() => void} */ (useReducer((count) => count + 1, 0)[1]);

/** Redraws whenever the source changes.
 * @template {import("../store.js").Observable} T @param {T} source */
export function useObservable(source) {
  const redraw = useRedraw();
  useLayoutEffect(() => source.subscribe(redraw), [source]);
  return source;
}

/** @template T @param {import("../store.js").Store<T>} store */
export const useStore = (store) => useObservable(store).value;

/** Redraws at an interval. @param {number} intervalMs */
export function useTicks(intervalMs) {
  const redraw = useRedraw();
  useEffect(() => {
    const timer = setInterval(redraw, intervalMs);
    return () => clearInterval(timer);
  }, [intervalMs]);
}

/** @template T @typedef {{data?: T, error?: unknown, reload: () => void}} Resource */

/**
 * Loads something, and again when `keys` change. An answer for other keys is never shown.
 * @template T
 * @param {(signal: AbortSignal) => Promise<T>} load
 * @param {unknown[]} keys
 * @param {number} [refreshMs] Keeps it fresh, while the page is in view.
 * @returns {Resource<T>}
 */
export function useResource(load, keys, refreshMs) {
  const key = JSON.stringify(keys);
  const [state, setState] = useState(/** @type {{key?: string, data?: T, error?: unknown}} */ ({}));
  const [attempt, setAttempt] = useState(0);
  useEffect(() => {
    const loading = new AbortController();
    const { signal } = loading;
    const refresh = () =>
      load(signal).then(
        (data) => signal.aborted || setState({ key, data }),
        (error) =>
          signal.aborted || setState((old) => ({ ...(old.key === key && old), key, error })),
      );
    refresh();
    const timer = refreshMs && setInterval(() => document.hidden || refresh(), refreshMs);
    return () => {
      loading.abort();
      clearInterval(timer);
    };
  }, [key, attempt, refreshMs]);
  const reload = () => {
    setState((old) => ({ ...old, error: undefined }));
    setAttempt((count) => count + 1);
  };
  return { ...(state.key === key && state), reload };
}

/**
 * Runs one thing at a time, so that a double tap does it once.
 * @param {(message: string) => void} [report] Where a failure is shown.
 * @returns {[(action: () => unknown) => Promise<void>, boolean]} The runner, and whether it is busy.
 */
export function useAction(report = toast) {
  const running = useRef(false);
  const redraw = useRedraw();
  /** @param {() => unknown} action */
  const run = async (action) => {
    if (running.current) return;
    running.current = true;
    redraw();
    try {
      await action();
    } catch (error) {
      report(messageOf(error));
    } finally {
      running.current = false;
      redraw();
    }
  };
  return [run, running.current];
}

/** @param {string} title */
export function useTitle(title) {
  useEffect(() => pageTitle.set(title), [title]);
}
