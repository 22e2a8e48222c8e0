/** Shows a move that the player is advised to make. */

import { cardName, UNKNOWN } from "../rules/cards.js";
import { parseTransfer } from "../rules/moves.js";
import { cardsAt, foundationFor } from "../rules/position.js";

/** @import { Transfer } from "../rules/moves.js" */
/** @import { Position } from "../rules/position.js" */
/** @import { TableView } from "./table-view.js" */

/** Marks the move's cards and where they go. Returns the function that takes the marks off.
 * @param {TableView} view @param {string} move */
export function markMove(view, move) {
  const elements = elementsOf(view, move);
  /** @param {boolean} on */
  const mark = (on) => {
    for (const element of elements) element?.toggleAttribute("data-suggested", on);
  };
  mark(true);
  return () => mark(false);
}

/** @param {TableView} view @param {string} move */
function elementsOf({ element, pieces, position }, move) {
  /** @param {string} place */
  const spot = (place) => element.querySelector(`[data-place="${place}"]`);
  const transfer = parseTransfer(move);
  if (!transfer) return move === "u" ? [] : [spot("stock")];
  const { from, to, size } = transfer;
  const top = cardsAt(position, from).at(-1) ?? "";
  const target = to === "f" ? `f${foundationFor(position, top)}` : to;
  return [...pieces[from].slice(-size).map((piece) => piece.element), spot(target)];
}

/** Such as "the eight of hearts", and "onto the nine of spades".
 * @param {Position} position @param {Transfer} transfer */
export function transferInWords(position, { from, to, size }) {
  const card = `the ${cardName(cardsAt(position, from).at(-size) ?? UNKNOWN)}`;
  if (to === "f") return { card, target: "to a foundation" };
  const base = cardsAt(position, to).at(-1);
  return { card, target: base ? `onto the ${cardName(base)}` : "to an empty pile" };
}
