/**
 * Matches the cards on screen to the cards of a position. Each card has a duplicate and face-down
 * cards are unknown, so identity comes from comparing each position with the last. Any change then
 * animates the same way: a move, an undo, a rejection or a jump in a replay.
 */

import { UNKNOWN } from "../rules/cards.js";
import { cardsAt, PLACES } from "../rules/position.js";

/**
 * Assigns the pieces of the previous position to the places of the next.
 * @template {{card: string}} P
 * @param {Record<string, P[]>} before
 * @param {import("../rules/position.js").Position} position
 * @param {() => P} create
 * @returns {Record<string, P[]>}
 */
export function reassign(before, position, create) {
  /** @type {P[]} */
  const loose = [];
  const places = PLACES.map((place) => {
    const cards = cardsAt(position, place);
    const old = before[place] ?? [];
    const changed = old.findIndex(({ card }, i) => i >= cards.length || !canBe(card, cards[i]));
    const kept = changed < 0 ? old.length : changed;
    loose.push(...old.slice(kept).reverse());
    return { place, cards, pieces: /** @type {(P | undefined)[]} */ (old.slice(0, kept)) };
  });

  /** @param {(piece: P, card: string) => boolean} matches */
  const fill = (matches) => {
    for (const { cards, pieces } of places) {
      cards.forEach((card, i) => {
        const found = pieces[i] ? -1 : loose.findIndex((piece) => matches(piece, card));
        if (found >= 0) pieces[i] = loose.splice(found, 1)[0];
      });
    }
  };
  fill((piece, card) => piece.card === card);
  fill(() => true);
  return Object.fromEntries(
    places.map(({ place, cards, pieces }) => [place, cards.map((_, i) => pieces[i] ?? create())]),
  );
}

/** @param {string} shown @param {string} wanted */
const canBe = (shown, wanted) => shown === wanted || shown === UNKNOWN || wanted === UNKNOWN;
