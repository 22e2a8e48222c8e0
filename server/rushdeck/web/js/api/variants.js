/** The server's games, as data. They are loaded once, before any page is drawn. */

import { get } from "./http.js";

/** @type {Rules[]} */
export const variants = [];

export async function loadVariants() {
  variants.splice(0, variants.length, ...(await get("variants")).variants);
  return variants;
}

/** The game with this id, or the first if there is none. @param {string | undefined} id */
export const rulesOf = (id) => variants.find((rules) => rules.id === id) ?? variants[0];
