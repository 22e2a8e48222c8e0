/** State that lives outside the pages, and tells them when it changes. */

export class Observable {
  /** @type {Set<() => void>} */
  #listeners = new Set();

  /** Returns the function that unsubscribes. @param {() => void} listener */
  subscribe(listener) {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  notify() {
    for (const listener of this.#listeners) listener();
  }
}

/** @template T */
export class Store extends Observable {
  /** @param {T} value */
  constructor(value) {
    super();
    this.value = value;
  }

  /** @param {T} value */
  set(value) {
    this.value = value;
    this.notify();
  }
}

/**
 * A store that survives a reload and is shared by the site's tabs. Where the browser forbids
 * storage, it lasts as long as the page.
 * @template T @param {string} name @param {T} initial
 */
export function savedStore(name, initial) {
  // Servers behind one proxy share an origin, but must not share a token.
  const key = `rushdeck:${location.pathname}:${name}`;
  /** @returns {T} */
  const read = () => {
    try {
      return JSON.parse(localStorage.getItem(key) ?? "null") ?? initial;
    } catch {
      return initial;
    }
  };
  const store = new Store(read());
  let fromOtherTab = false;
  store.subscribe(() => {
    // Writing back what another tab wrote could overwrite that tab's next value.
    if (fromOtherTab) {
      fromOtherTab = false;
      return;
    }
    try {
      localStorage.setItem(key, JSON.stringify(store.value));
    } catch {
      // The value still holds for this visit.
    }
  });
  addEventListener("storage", (event) => {
    if (event.key !== key) return;
    fromOtherTab = true;
    store.set(read());
  });
  return store;
}
