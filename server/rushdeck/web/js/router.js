/** Pages are named in the URL's fragment, so the site works under any path prefix. */

import { Store } from "./store.js";

function read() {
  const [path, query] = location.hash.slice(1).split("?");
  return { path: path.split("/").filter(Boolean), query: new URLSearchParams(query) };
}

export const route = new Store(read());
addEventListener("hashchange", () => route.set(read()));

/** @param {string} hash */
export const go = (hash) => location.assign(hash);

/** Goes to a page in place of this one, so that Back does not return here. @param {string} hash */
export const redirect = (hash) => location.replace(hash);

/** The address to give to somebody else. @param {string} hash */
export const shareable = (hash) => location.origin + location.pathname + hash;
