/** A leaderboard's filters. They are kept in the URL, under the API's parameter names. */

import { route } from "../router.js";

/** @typedef {{bots: "true" | null, flagged: "false" | null, club: string | null}} BoardChoice */

/** @returns {BoardChoice} */
export function boardChoice() {
  const { query } = route.value;
  return {
    bots: query.get("bots") === "true" ? "true" : null,
    flagged: query.get("flagged") === "false" ? "false" : null,
    club: query.get("club"),
  };
}

/** Adds the current filters to an address.
 * @param {string} address @param {Partial<BoardChoice> & {around?: string | null}} [changes] */
export function withChoice(address, changes) {
  const given = Object.entries({ ...boardChoice(), ...changes }).filter(([, value]) => value);
  const query = given
    .map(([name, value]) => `${name}=${encodeURIComponent(String(value))}`)
    .join("&");
  return query ? `${address}?${query}` : address;
}
