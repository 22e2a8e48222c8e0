/** Quiet sounds for what happens on the player's own table. */

import { preferences } from "../preferences.js";
import { DECK_SIZE } from "../rules/cards.js";
import { placed } from "../rules/position.js";
import { playSound } from "../ui/chime.js";

/** @import { Position } from "../rules/position.js" */

const DRAW = { notesHz: [262], lengthS: 0.05, volume: 0.05 };
const MOVE = { notesHz: [392], lengthS: 0.07, volume: 0.05 };
const HOME = { notesHz: [784], lengthS: 0.18, volume: 0.05 };
const WIN = { notesHz: [523, 659, 784, 1047], gapS: 0.11, lengthS: 0.5, volume: 0.07 };
/** The cards of an automatic finish would otherwise run together into a buzz. */
const MIN_GAP_MS = 80;

let lastPlayedAt = -MIN_GAP_MS;

/** It goes by the piles' sizes, so a card that is only turned up makes no second sound.
 * @param {Position} before @param {Position} after */
function soundOf(before, after) {
  if (before.stock.length === DECK_SIZE) return null;
  if (placed(after) > placed(before)) return placed(after) === DECK_SIZE ? WIN : HOME;
  if (after.stock.length !== before.stock.length) return DRAW;
  /** @param {Position} position */
  const sizes = ({ tableau, waste }) => String([waste.length, tableau.map(({ up }) => up.length)]);
  return sizes(after) === sizes(before) ? null : MOVE;
}

/** @param {Position} before @param {Position} after */
export function soundChange(before, after) {
  const sound = soundOf(before, after);
  if (!sound || preferences.value.tableMuted || document.hidden) return;
  if (sound !== WIN && performance.now() - lastPlayedAt < MIN_GAP_MS) return;
  lastPlayedAt = performance.now();
  playSound(sound);
}
