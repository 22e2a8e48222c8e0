/** What a move does. legal.js decides whether it is allowed. */

import { parseTransfer } from "./moves.js";
import { foundationFor, indexOf } from "./position.js";

/** @import { Position } from "./position.js" */

const NO_UNDO = { canUndo: false, previous: null };

/**
 * The position after an allowed move. An event that is no move, such as `resign`, changes
 * nothing, and neither does an undo to a position that is not known.
 * @param {Rules} rules @param {Position} position @param {string} move @returns {Position}
 */
export function play(rules, position, move) {
  const { stock, waste, pass } = position;
  if (move === "d") {
    const drawn = stock.slice(0, rules.draws[pass - 1]);
    return {
      ...position,
      ...NO_UNDO,
      waste: [...waste, ...drawn],
      stock: stock.slice(drawn.length),
    };
  }
  if (move === "r") return { ...position, ...NO_UNDO, waste: [], stock: waste, pass: pass + 1 };
  if (move === "u") return position.previous ?? position;
  const transfer = parseTransfer(move);
  return transfer ? moveCards(position, transfer) : position;
}

/** @param {Position} position @param {import("./moves.js").Transfer} transfer */
function moveCards(position, { from, to, size }) {
  const tableau = [...position.tableau];
  /** @type {Position} */
  const next = { ...position, tableau, canUndo: true, previous: position };

  let cards;
  if (from === "w") {
    cards = position.waste.slice(-1);
    next.waste = position.waste.slice(0, -1);
  } else {
    const { down, up } = tableau[indexOf(from)];
    cards = up.slice(-size);
    const turnsUp = size === up.length && down.length > 0;
    tableau[indexOf(from)] = turnsUp
      ? { down: down.slice(0, -1), up: down.slice(-1) }
      : { down, up: up.slice(0, -size) };
    if (turnsUp) Object.assign(next, NO_UNDO);
  }

  if (to === "f") {
    const slot = foundationFor(position, cards[0]);
    next.foundations = position.foundations.map((height, i) => height + (i === slot ? 1 : 0));
  } else {
    const { down, up } = tableau[indexOf(to)];
    tableau[indexOf(to)] = { down, up: [...up, ...cards] };
  }
  return next;
}
