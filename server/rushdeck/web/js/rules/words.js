/** Places and moves in words, for screen readers and the replay's captions. */

import { cardName, SUIT_NAMES, UNKNOWN } from "./cards.js";
import { stockMove } from "./legal.js";
import { parseTransfer } from "./moves.js";
import { cardsAt, indexOf } from "./position.js";

/** @import { Position } from "./position.js" */

/** @type {Record<string, string>} */
const EVENTS = {
  d: "Drew from the stock",
  r: "Turned the waste over",
  u: "Took a move back",
  resign: "Resigned",
  timeout: "Ran out of time",
};

/** People count piles from 1; the notation counts from 0. @param {string} place */
const pileName = (place) => `pile ${indexOf(place) + 1}`;

/** @param {Position} before @param {string} move */
export function describeMove(before, move) {
  const transfer = parseTransfer(move);
  if (!transfer) return EVENTS[move] ?? move;
  const { from, to, size } = transfer;
  const card = cardName(cardsAt(before, from).at(-size) ?? UNKNOWN);
  const cards = size > 1 ? `${card} and ${size - 1} more` : card;
  return `Moved the ${cards} to ${to === "f" ? "a foundation" : pileName(to)}`;
}

/** Describes the move, and the card that it uncovered.
 * @param {Position} before @param {string} move @param {Position} after */
export function describeOutcome(before, move, after) {
  const source = move === "d" ? "w" : parseTransfer(move)?.from;
  const top = source && cardsAt(after, source).at(-1);
  return `${describeMove(before, move)}.${top ? ` Now showing the ${cardName(top)}.` : ""}`;
}

/** @param {Rules} rules @param {Position} position @param {string} place */
export function describePlace(rules, position, place) {
  const cards = cardsAt(position, place);
  const top = cards.length ? cardName(cards[cards.length - 1]) : "empty";
  if (place === "stock") {
    const move = stockMove(rules, position);
    const action = move === "d" ? "Draw" : move === "r" ? "Redeal" : "Used up";
    return `Stock: ${cards.length} cards, pass ${position.pass} of ${rules.draws.length}. ${action}`;
  }
  if (place === "w") return `Waste: ${top}`;
  if (place[0] === "f") return `Foundation of ${SUIT_NAMES[indexOf(place) >> 1]}: ${top}`;
  const { down, up } = position.tableau[indexOf(place)];
  const parts = up.toReversed().map(cardName);
  if (down.length) parts.push(`${down.length} face down`);
  return `Pile ${indexOf(place) + 1}: ${parts.join(", on ") || "empty"}`;
}
