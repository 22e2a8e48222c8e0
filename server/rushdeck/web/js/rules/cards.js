/** A card is its two letters, rank then suit, as on the wire. */

export const RANKS = "A23456789TJQK";
export const SUITS = "CDHS";
export const KING = RANKS.length;
export const DECK_SIZE = 104;

/** Stands for a card that the server has not shown yet. It fits nowhere, and nothing fits on it. */
export const UNKNOWN = "??";

const RANK_NAMES = "ace 2 3 4 5 6 7 8 9 10 jack queen king".split(" ");
export const SUIT_NAMES = ["clubs", "diamonds", "hearts", "spades"];

/** @param {string} card */
export const rankOf = (card) => RANKS.indexOf(card[0]) + 1;

/** @param {string} card */
export const suitOf = (card) => SUITS.indexOf(card[1]);

/** @param {string} card */
export const isRed = (card) => card[1] === "D" || card[1] === "H";

/** @param {number} rank */
export const rankName = (rank) => RANK_NAMES[rank - 1];

/** @param {string} card */
export function cardName(card) {
  if (card === UNKNOWN) return "card being turned";
  return `${rankName(rankOf(card))} of ${SUIT_NAMES[suitOf(card)]}`;
}
