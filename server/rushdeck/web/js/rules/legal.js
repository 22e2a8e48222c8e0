/** Which moves the rules of `GET /variants` allow, and why not the others. */

import { cardName, isRed, KING, RANKS, rankName, rankOf, UNKNOWN } from "./cards.js";
import { cardsAt, foundationFor, indexOf, PILES } from "./position.js";

/** @import { Position } from "./position.js" */
/** @import { Transfer } from "./moves.js" */

const TARGETS = ["f", ...PILES];

/** @param {Rules} rules @param {string} card @param {string} base */
function buildsOn(rules, card, base) {
  if (card === UNKNOWN || base === UNKNOWN || rankOf(card) + 1 !== rankOf(base)) return false;
  return rules.building === "same_suit" ? card[1] === base[1] : isRed(card) !== isRed(base);
}

/** How many cards from the top of a place may move together.
 * @param {Rules} rules @param {Position} position @param {string} place */
export function movableCount(rules, position, place) {
  if (place !== "w" && place[0] !== "t") return 0;
  const cards = cardsAt(position, place).toReversed();
  if (!cards.length || cards[0] === UNKNOWN) return 0;
  if (place === "w" || !rules.moves_runs) return 1;
  let size = 1;
  while (size < cards.length && buildsOn(rules, cards[size - 1], cards[size])) size += 1;
  return size;
}

/** The reason that cards cannot be lifted, or null if they can.
 * @param {Rules} rules @param {Position} position @param {string} from @param {number} size */
export function whyImmovable(rules, position, from, size) {
  if (size <= movableCount(rules, position, from)) return null;
  if (from[0] === "f") return "A card on a foundation stays there.";
  if (size === 1) return "There is no card to move there.";
  if (from === "w") return "Only the top card of the waste can be played.";
  return rules.moves_runs
    ? "Those cards are not a run, so they cannot move together."
    : "Only the top card of a pile can move.";
}

/** The reason that cards cannot move so, or null if they can.
 * @param {Rules} rules @param {Position} position @param {Transfer} transfer */
export function whyNot(rules, position, { from, to, size }) {
  const stuck = whyImmovable(rules, position, from, size);
  if (stuck) return stuck;
  const card = /** @type {string} */ (cardsAt(position, from).at(-size));
  if (fits(rules, position, card, { from, to, size })) return null;
  if (to === from) return "A card must move to a different pile.";
  if (to === "f") {
    if (size > 1) return "Cards go to the foundations one at a time.";
    return `No foundation is ready for the ${cardName(card)}.`;
  }
  if (position.tableau[indexOf(to)].up.length) return whatItNeeds(rules, card);
  return "Only a king can go on an empty pile.";
}

/** Whether a run that can be lifted, headed by `card`, can also land.
 * @param {Rules} rules @param {Position} position @param {string} card @param {Transfer} transfer */
function fits(rules, position, card, { from, to, size }) {
  if (to === "f") return size === 1 && foundationFor(position, card) >= 0;
  if (to === from) return false;
  const base = position.tableau[indexOf(to)].up.at(-1);
  return base ? buildsOn(rules, card, base) : rules.empty_pile === "any" || rankOf(card) === KING;
}

/** @param {Rules} rules @param {string} card */
export function whatItNeeds(rules, card) {
  const rank = rankOf(card);
  const needs = `The ${cardName(card)} needs`;
  if (rank === KING) return `${needs} an empty pile.`;
  if (rules.building === "same_suit") return `${needs} the ${cardName(RANKS[rank] + card[1])}.`;
  return `${needs} a ${isRed(card) ? "black" : "red"} ${rankName(rank + 1)}.`;
}

/** Every allowed move from a place, the longest runs first; or only those of one size.
 * @param {Rules} rules @param {Position} position @param {string} from @param {number} [only] */
export function transfersFrom(rules, position, from, only) {
  const cards = cardsAt(position, from);
  /** @type {Transfer[]} */
  const transfers = [];
  for (let size = movableCount(rules, position, from); size > 0; size -= 1) {
    if (only && size !== only) continue;
    for (const to of TARGETS) {
      const transfer = { from, to, size };
      if (fits(rules, position, cards[cards.length - size], transfer)) transfers.push(transfer);
    }
  }
  return transfers;
}

/** What a tap on the stock does: draw, redeal or nothing.
 * @param {Rules} rules @param {Position} position */
export function stockMove(rules, position) {
  if (position.stock.length) return "d";
  return position.waste.length && position.pass < rules.draws.length ? "r" : null;
}

/**
 * The move that a tap means: a foundation, else a card to build on, else an empty pile. Among
 * equals it takes the next pile to the right, so that tapping again visits each in turn.
 * @param {Position} position @param {Transfer[]} transfers @returns {Transfer | undefined}
 */
export function bestOf(position, transfers) {
  /** @param {Transfer} transfer */
  const cost = ({ from, to }) => {
    if (to === "f") return -1;
    const start = from === "w" ? 0 : indexOf(from);
    const distance = (indexOf(to) - start + PILES.length) % PILES.length;
    return distance + (position.tableau[indexOf(to)].up.length ? 0 : PILES.length);
  };
  return transfers.toSorted((a, b) => cost(a) - cost(b))[0];
}
