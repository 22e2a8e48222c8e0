/** Pages are named in the URL's fragment, so the site works under any path prefix. */

import { Store } from "./store.js";

/** Chat programs add capitals, and take the punctuation after a link for a part of it. Every part
 * of a path is lower-case letters, digits and inner hyphens, so the rest is cut off.
 * @param {string} part */
const tidy = (part) => /^[a-z0-9]+(?:-[a-z0-9]+)*/.exec(part.toLowerCase())?.[0] ?? "";

/** A value may be a list, so only its end is cut. @param {string} value */
const tidyEnd = (value) => value.toLowerCase().replace(/[^a-z0-9]+$/, "");

function read() {
  const [path, search] = location.hash.slice(1).split("?");
  const query = [...new URLSearchParams(search)].map(([name, value]) => [
    tidy(name),
    tidyEnd(value),
  ]);
  return { path: path.split("/").map(tidy).filter(Boolean), query: new URLSearchParams(query) };
}

export const route = new Store(read());
addEventListener("hashchange", () => route.set(read()));

/** @param {string} hash */
export const go = (hash) => location.assign(hash);

/** Goes to a page in place of this one, so that Back does not return here. @param {string} hash */
export const redirect = (hash) => location.replace(hash);

/** The address to give to somebody else. @param {string} hash */
export const shareable = (hash) => location.origin + location.pathname + hash;
