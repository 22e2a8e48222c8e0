/** What a player can do at the table, whether by mouse, finger or key. */

import { UNKNOWN } from "../rules/cards.js";
import {
  bestOf,
  stockMove,
  transfersFrom,
  whatItNeeds,
  whyImmovable,
  whyNot,
} from "../rules/legal.js";
import { formatMove } from "../rules/moves.js";
import { cardsAt, foundationFor } from "../rules/position.js";
import { toast } from "../ui/messages.js";

/** @import { Transfer } from "../rules/moves.js" */
/** @import { TableView } from "./table-view.js" */

export class Hand {
  /** @param {TableView} view @param {(move: string) => void} play */
  constructor(view, play) {
    this.view = view;
    this.play = play;
  }

  /** @param {string} from @param {number} [size] */
  options(from, size) {
    return transfersFrom(this.view.rules, this.view.position, from, size);
  }

  /** The place where a move ends. For `f`, it picks one of the eight foundations.
   * @param {Transfer} transfer */
  landing({ from, to }) {
    if (to !== "f") return to;
    const { position } = this.view;
    return `f${foundationFor(position, cardsAt(position, from).at(-1) ?? UNKNOWN)}`;
  }

  draw() {
    const move = stockMove(this.view.rules, this.view.position);
    if (move) this.play(move);
    else toast("The stock is used up.");
  }

  undo() {
    if (this.view.position.canUndo) this.play("u");
    else toast("Nothing to undo. A draw, or a move that turned a card up, stays.");
  }

  /** Sends cards to their best target. With no size, any run of the place will do.
   * Returns whether they had one.
   * @param {string} from @param {number} [size] */
  send(from, size) {
    const best = bestOf(this.view.position, this.options(from, size));
    if (best) this.play(formatMove(best));
    else this.#explainStuck(from, size ?? 1);
    return Boolean(best);
  }

  /** @param {string} from @param {number} count */
  #explainStuck(from, count) {
    const { rules, position, pieces } = this.view;
    const card = cardsAt(position, from).at(-count);
    if (!card || card === UNKNOWN) return;
    for (const piece of pieces[from].slice(-count)) piece.shake();
    toast(whyImmovable(rules, position, from, count) ?? whatItNeeds(rules, card));
  }

  /** Makes the move, or says why not. @param {Transfer} transfer */
  move(transfer) {
    const reason = whyNot(this.view.rules, this.view.position, transfer);
    if (reason) toast(reason);
    else this.play(formatMove(transfer));
  }
}
