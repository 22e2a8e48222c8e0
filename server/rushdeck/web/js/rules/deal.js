/** From a revealed seed to its deal and its commitment. */

import { DECK_SIZE, RANKS, SUITS, UNKNOWN } from "./cards.js";
import { sha256 } from "./sha256.js";

export const DEAL_VERSION = 1;

/** @param {Rules} rules @param {string} seed */
export const commitment = (rules, seed) => sha256(`commit-v1:${rules.id}:${seed}`);

/** @param {Rules} rules @param {string} seed */
export function deal(rules, seed) {
  const order = Array.from({ length: DECK_SIZE }, (_, i) => ({
    card: RANKS[i % 13] + SUITS[Math.floor(i / 13) % 4],
    digest: sha256(`deal-v${DEAL_VERSION}:${rules.id}:${seed}:${i}`),
  })).sort((a, b) => (a.digest < b.digest ? -1 : 1));
  return layOut(
    rules,
    order.map(({ card }) => card),
  );
}

/** The table before the deal: every card face down in the stock. @param {Rules} rules */
export const undealt = (rules) =>
  layOut({ ...rules, pile_sizes: rules.pile_sizes.map(() => 0) }, Array(DECK_SIZE).fill(UNKNOWN));

/** @param {Rules} rules @param {string[]} cards @returns {import("./position.js").Position} */
function layOut(rules, cards) {
  const stock = [...cards];
  const tableau = rules.pile_sizes.map((size) => {
    const up = stock.splice(0, size);
    return { down: up.splice(0, rules.face_up === "top" ? size - 1 : 0), up };
  });
  const foundations = Array(8).fill(0);
  return { tableau, foundations, waste: [], stock, pass: 1, canUndo: false, previous: null };
}
