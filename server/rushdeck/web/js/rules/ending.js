/** Foresees the loss of a game by a move that the player could otherwise take back. */

import { DECK_SIZE, UNKNOWN } from "./cards.js";
import { stockMove, transfersFrom } from "./legal.js";
import { parseTransfer } from "./moves.js";
import { play } from "./play.js";
import { cardsAt, PILES, placed } from "./position.js";

const SOURCES = ["w", ...PILES];

/**
 * Whether an undoable move leaves no legal move, which loses the game before it can be undone.
 * It is `unknown` if that depends on a card that the server has yet to turn up.
 * @param {Rules} rules @param {import("./position.js").Position} position @param {string} move
 * @returns {"yes" | "no" | "unknown"}
 */
export function endsGame(rules, position, move) {
  if (!parseTransfer(move)) return "no";
  const next = play(rules, position, move);
  if (!next.canUndo || placed(next) === DECK_SIZE || stockMove(rules, next)) return "no";
  if (SOURCES.some((from) => transfersFrom(rules, next, from).length)) return "no";
  return SOURCES.some((from) => cardsAt(next, from).at(-1) === UNKNOWN) ? "unknown" : "yes";
}
