/**
 * One seat's game: the board that the server last confirmed, and on top of it the queue of moves
 * that it has not answered yet. The player sees both, so play seldom waits.
 *
 * A move leaves the queue only with the server's answer. Sending one again is safe: a stored move
 * gets its ack again, and one that conflicts is rejected along with all that follow it.
 */

import { UNKNOWN } from "../rules/cards.js";
import { play } from "../rules/play.js";
import { agrees, fromBoard } from "../rules/position.js";
import { describeLoss, isMove, RESIGN, RETRYABLE_CODES } from "./queue.js";

/** @import { Position } from "../rules/position.js" */
/** @import { Pending } from "./queue.js" */

/** Well inside the 500 unanswered moves that the server allows, and enough to finish a game. */
export const MAX_PENDING = 200;
const RETRY_MS = 500;

export class Game {
  /** The unanswered moves in order, and perhaps a resignation behind them. @type {Pending[]} */
  pending = [];
  /** What was sent on this socket and has no answer, abandoned moves included. @type {Pending[]} */
  #sent = [];
  #disconnected = false;
  /** False while waiting to resend after a retryable rejection. */
  #maySend = true;
  /** Whether the pending moves may not fit the confirmed board. They are then sent but not shown. */
  #inDoubt = false;
  #owner;

  /**
   * @param {Rules} rules @param {number} n @param {Board} board
   * @param {object} owner
   * @param {(message: object) => void} owner.send
   * @param {(entries: Pending[]) => void} owner.onAnswered They have left the queue, stored or not.
   * @param {(loss: string) => void} owner.onLoss Words for what did not count, and why.
   */
  constructor(rules, n, board, owner) {
    this.rules = rules;
    this.n = n;
    this.board = board;
    this.confirmed = fromBoard(board);
    /** What the player sees. */
    this.position = this.confirmed;
    this.#owner = owner;
  }

  /** The board with the server's hints, or null while pending moves make them out of date. */
  get advice() {
    return this.pending.length ? null : this.board;
  }

  /** The number of the last move that the player sees. */
  get shownN() {
    return this.#inDoubt ? this.n : Math.max(this.n, this.pending.findLast(isMove)?.n ?? 0);
  }

  /** Whether only the server knows where the pending moves lead, as with an undo after a reload. */
  get isPositionUnknown() {
    const undoing = this.pending.at(-1)?.move === "u";
    return this.#inDoubt || (undoing && this.#predict(this.shownN - 1).previous === null);
  }

  get resigning() {
    return this.pending.at(-1)?.move === RESIGN;
  }

  /** Whether this move would bury a drawn card that the server has yet to turn up.
   * @param {string} move */
  buriesUnseenCard(move) {
    return (move === "d" || move === "r") && this.position.waste.at(-1) === UNKNOWN;
  }

  /** Shows and queues an allowed move or `resign`. False if it has to wait for the server.
   * @param {string} move */
  play(move) {
    const full = this.pending.length >= MAX_PENDING && move !== RESIGN;
    if (full || this.resigning || this.isPositionUnknown || this.buriesUnseenCard(move)) {
      return false;
    }
    this.pending = [...this.pending, { n: this.shownN + 1, move }];
    this.position = play(this.rules, this.position, move);
    this.#flush();
    return true;
  }

  /** Takes over a queue that an earlier page left. The next `onState` sends it.
   * @param {Pending[]} saved */
  restore(saved) {
    if (this.pending.length || !saved.length) return;
    this.pending = saved;
    this.#inDoubt = true;
  }

  /** @param {Ack} ack */
  onAck(ack) {
    this.#takeSent(ack.n);
    if (ack.n > this.n) this.#confirm(ack.n, ack.board);
    this.#keep(this.pending.filter((entry) => entry.n > ack.n));
    this.#flush();
  }

  /** @param {Rejected} rejected */
  onRejected({ n, code, message, state_n, board }) {
    const refused = this.#takeSent(n);
    if (!refused || !this.pending.includes(refused)) return;
    if (RETRYABLE_CODES.includes(code)) return this.#retryLater();
    const lost = this.pending;
    this.#keep([]);
    if (board && state_n >= this.n) this.#confirm(state_n, board);
    this.#owner.onLoss(describeLoss(lost, code, message));
  }

  /** An `error` does not name what it answers, so assume that it refused any resignation. */
  onError() {
    if (this.#sent.every(isMove)) return;
    this.#sent = this.#sent.filter(isMove);
    this.#retryLater();
  }

  /** @param {number} n @param {Board} board */
  onState(n, board) {
    // A server restored from a backup may be behind this page. Take its state even so.
    if (n >= this.n || this.#disconnected) this.#confirm(n, board);
    this.#disconnected = false;
    this.#resume();
  }

  onDisconnect() {
    this.#sent = [];
    this.#disconnected = true;
  }

  /** The game is over. Moves stay queued, since only their answers tell which were in time.
   * @param {Seat["status"]} status */
  onEnd(status) {
    if (status === "resigned" || status === "timed_out") this.#inDoubt = true;
    this.#keep(this.pending.filter(isMove));
  }

  /** @param {number} n */
  #takeSent(n) {
    const index = this.#sent.findIndex((entry) => entry.n === n);
    return this.#sent.splice(0, index + 1).at(-1);
  }

  /** @param {number} n @param {Board} board */
  #confirm(n, board) {
    const expected = this.#predict(n);
    // Another window may have moved, and the pending moves assumed that none had.
    if (n < this.n || n > this.shownN || !agrees(expected, board)) this.#inDoubt = true;
    this.n = n;
    this.board = board;
    this.confirmed = fromBoard(board, expected);
    this.#keep(this.pending);
  }

  /** @param {Pending[]} pending */
  #keep(pending) {
    this.#owner.onAnswered(this.pending.filter((entry) => !pending.includes(entry)));
    this.pending = pending;
    if (!pending.some(isMove)) this.#inDoubt = false;
    this.position = this.#predict(this.shownN);
  }

  /** The position after the pending moves up to a number. @param {number} n @returns {Position} */
  #predict(n) {
    if (this.#inDoubt) return this.confirmed;
    return this.pending
      .filter((entry) => entry.n > this.n && entry.n <= n)
      .reduce((position, { move }) => play(this.rules, position, move), this.confirmed);
  }

  #retryLater() {
    // The moves sent after a rejected one will be rejected as out of sequence. Replace the entries
    // with copies, so that those rejections match nothing in `pending`.
    this.pending = this.pending.map((entry) => ({ ...entry }));
    this.#maySend = false;
    setTimeout(() => this.#resume(), RETRY_MS);
  }

  #resume() {
    this.#maySend = true;
    this.#flush();
  }

  #flush() {
    if (!this.#maySend || this.#disconnected) return;
    for (const entry of this.pending) {
      if (this.#sent.includes(entry)) continue;
      if (isMove(entry)) this.#transmit(entry, { type: "move", ...entry });
      // The server does not number resignations, so one waits until every move has its ack.
      else if (entry === this.pending[0]) this.#resign(entry);
    }
  }

  /** @param {Pending} entry */
  #resign(entry) {
    if (entry.n === this.n + 1) return this.#transmit(entry, { type: "resign" });
    this.#keep([]);
    this.#owner.onLoss(describeLoss([entry], "out_of_sequence"));
  }

  /** @param {Pending} entry @param {object} message */
  #transmit(entry, message) {
    this.#sent.push(entry);
    this.#owner.send(message);
  }
}
