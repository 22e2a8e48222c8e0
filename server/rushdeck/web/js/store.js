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
  /** @param {T} ifUnreadable @returns {T} */
  const read = (ifUnreadable) => {
    try {
      return JSON.parse(localStorage.getItem(key) ?? "null") ?? initial;
    } catch {
      return ifUnreadable;
    }
  };
  const store = new Store(read(initial));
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
  const reread = () => {
    fromOtherTab = true;
    store.set(read(store.value));
  };
  addEventListener("storage", (event) => event.key === key && reread());
  // A page that Back or Forward restores has missed what other tabs wrote meanwhile.
  addEventListener("pageshow", (event) => event.persisted && reread());
  return store;
}
