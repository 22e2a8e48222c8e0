/** Where every card lies, as far as this browser knows. Positions are never changed in place. */

import { RANKS, rankOf, SUITS, suitOf, UNKNOWN } from "./cards.js";

/**
 * @typedef {object} Position
 * @property {{down: string[], up: string[]}[]} tableau
 * @property {number[]} foundations Eight heights, in the order C C D D H H S S.
 * @property {string[]} waste Bottom to top.
 * @property {string[]} stock The next card first.
 * @property {number} pass
 * @property {boolean} canUndo
 * @property {Position | null} previous What an undo returns to; not known after a reload.
 */

/** A place is `stock`, `w` for the waste, `t0` to `t9`, or `f0` to `f7`. */
export const PILES = Array.from({ length: 10 }, (_, index) => `t${index}`);
export const FOUNDATIONS = Array.from({ length: 8 }, (_, index) => `f${index}`);
export const PLACES = ["stock", "w", ...FOUNDATIONS, ...PILES];

/** @param {string} place */
export const indexOf = (place) => Number(place[1]);

/** @param {number} count @returns {string[]} */
const unknown = (count) => Array(count).fill(UNKNOWN);

/**
 * A position from the server's board. If it matches `expected`, it keeps what only that knows: the
 * order of a stock that was seen on an earlier pass, and the position that an undo returns to.
 * @param {Board} board
 * @param {Position | null} [expected]
 * @returns {Position}
 */
export function fromBoard(board, expected = null) {
  const memory = expected && agrees(expected, board) ? expected : null;
  return {
    tableau: board.tableau.map(({ down, up }) => ({ down: unknown(down), up })),
    foundations: board.foundations,
    waste: board.waste,
    stock: memory?.stock ?? unknown(board.stock),
    pass: board.pass,
    canUndo: board.can_undo,
    previous: memory?.previous ?? null,
  };
}

/** Whether the board is this position, its unknown cards aside.
 * @param {Position} position @param {Board} board */
export function agrees(position, board) {
  /** @param {string[]} ours @param {string[]} theirs */
  const same = (ours, theirs) =>
    ours.length === theirs.length &&
    ours.every((card, i) => card === UNKNOWN || card === theirs[i]);
  return (
    position.pass === board.pass &&
    position.stock.length === board.stock &&
    same(position.waste, board.waste) &&
    position.foundations.every((height, i) => height === board.foundations[i]) &&
    position.tableau.every(
      ({ down, up }, i) => down.length === board.tableau[i].down && same(up, board.tableau[i].up),
    )
  );
}

/** The cards of a place as they look, bottom to top: a face-down one is UNKNOWN.
 * @param {Position} position @param {string} place @returns {string[]} */
export function cardsAt(position, place) {
  if (place === "stock") return unknown(position.stock.length);
  if (place === "w") return position.waste;
  const index = indexOf(place);
  if (place[0] === "f") {
    return [...RANKS.slice(0, position.foundations[index])].map((rank) => rank + SUITS[index >> 1]);
  }
  const { down, up } = position.tableau[index];
  return [...unknown(down.length), ...up];
}

/** The first of the suit's two foundations that takes the card, or -1.
 * @param {Position} position @param {string} card */
export function foundationFor(position, card) {
  return position.foundations.findIndex(
    (height, slot) => slot >> 1 === suitOf(card) && height === rankOf(card) - 1,
  );
}

/** @param {{foundations: number[]}} position */
export const placed = (position) => position.foundations.reduce((sum, height) => sum + height, 0);
