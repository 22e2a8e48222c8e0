/** How to make a step's move, with this device's pointer and with keys. */

import { parseTransfer } from "../rules/moves.js";
import { shortcutOf } from "../table/spots.js";
import { transferInWords } from "../table/suggestion.js";
import { html } from "../view.js";

/** @import { Position } from "../rules/position.js" */
/** @import { Step } from "./lessons.js" */

/** @param {Position} position @param {Step} step */
function byPointer(position, { move, drag }) {
  const press = matchMedia("(pointer: coarse)").matches ? "Tap" : "Click";
  const transfer = parseTransfer(move);
  if (!transfer) return move === "u" ? `${press} Undo.` : `${press} the face-down stock.`;
  const { card, target } = transferInWords(position, transfer);
  return drag ? `Drag ${card} ${target}.` : `${press} ${card}.`;
}

/** @param {string} move */
function keysOf(move) {
  const transfer = parseTransfer(move);
  return transfer ? [transfer.from, transfer.to].map(shortcutOf) : [move.toUpperCase()];
}

/** @param {{position: Position, step: Step}} props */
export const Instruction = ({ position, step }) => html`
  <p class="instruction">
    <b>${byPointer(position, step)}</b>${" "}
    <span>Or press ${keysOf(step.move).map((key, i) => html`${i > 0 && " then "}<kbd>${key}</kbd>`)}</span>
  </p>`;
