/** Whose results a leaderboard shows. The address says it in the API's words. */

import { route } from "../router.js";

/** @typedef {{bots: "true" | null, flagged: "false" | null}} BoardChoice */

/** @returns {BoardChoice} */
export function boardChoice() {
  const { query } = route.value;
  return {
    bots: query.get("bots") === "true" ? "true" : null,
    flagged: query.get("flagged") === "false" ? "false" : null,
  };
}

/** An address that carries the present choice along.
 * @param {string} address @param {Partial<BoardChoice> & {around?: string | null}} [changes] */
export function withChoice(address, changes) {
  const given = Object.entries({ ...boardChoice(), ...changes }).filter(([, value]) => value);
  const query = given.map(([name, value]) => `${name}=${value}`).join("&");
  return query ? `${address}?${query}` : address;
}
