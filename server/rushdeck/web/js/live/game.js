/**
 * One seat's game: the board that the server last confirmed, and on top of it the moves that it
 * has not answered yet. The player sees both, so play never waits. In a conflict, the server's
 * board replaces ours.
 */

import { play } from "../rules/play.js";
import { agrees, fromBoard } from "../rules/position.js";

/** @import { Position } from "../rules/position.js" */
/** @typedef {{n: number, move: string}} Pending */

/** Well inside the 500 unanswered moves that the server allows, and enough to finish a game. */
export const MAX_PENDING = 200;
const RETRY_MS = 500;
const RETRYABLE_CODES = ["rate_limited", "unavailable"];
const SERVER_FAULT = "A fault in the server stopped that move, so it was taken back.";

export class Game {
  /** Moves shown but not confirmed, in order. @type {Pending[]} */
  pending = [];
  /** Moves sent on this socket and not yet answered, abandoned ones included. @type {Pending[]} */
  #sent = [];
  #disconnected = false;
  /** False while waiting to resend after a retryable rejection. */
  #maySend = true;
  #send;

  /**
   * @param {Rules} rules @param {number} n @param {Board} board
   * @param {(message: object) => void} send
   */
  constructor(rules, n, board, send) {
    this.rules = rules;
    this.n = n;
    this.board = board;
    this.confirmed = fromBoard(board);
    /** What the player sees. */
    this.position = this.confirmed;
    this.#send = send;
  }

  /** The board with the server's hints, or null while pending moves make them out of date. */
  get advice() {
    return this.pending.length ? null : this.board;
  }

  /** Shows an allowed move and sends it. False if it has to wait for the server to catch up.
   * @param {string} move */
  play(move) {
    // After a reload only the server knows where an undo leads, so nothing may be built on it.
    const unknownPosition = this.pending.at(-1)?.move === "u" && this.#undoesToUnknownPosition();
    if (unknownPosition || this.pending.length >= MAX_PENDING) return false;
    this.pending.push({ n: this.n + this.pending.length + 1, move });
    this.position = play(this.rules, this.position, move);
    this.#flush();
    return true;
  }

  /** @param {Ack} ack */
  onAck(ack) {
    this.#takeSent(ack.n);
    if (ack.n > this.n) this.#confirm(ack.n, ack.board);
  }

  /** Returns the reason if moves had to be taken back. @param {Rejected} rejected */
  onRejected({ n, code, message, state_n, board }) {
    const refused = this.#takeSent(n);
    if (!refused || !this.pending.includes(refused)) return null;
    if (RETRYABLE_CODES.includes(code)) {
      // The moves sent after it will be rejected as out of sequence. Replace the entries with
      // copies, so that those rejections match nothing in `pending`.
      this.pending = this.pending.map((entry) => ({ ...entry }));
      this.#maySend = false;
      setTimeout(() => this.#resume(), RETRY_MS);
      return null;
    }
    this.pending = [];
    if (board && state_n >= this.n) this.#confirm(state_n, board);
    else this.position = this.confirmed;
    return code === "internal" ? SERVER_FAULT : message;
  }

  /** @param {number} n @param {Board} board */
  onState(n, board) {
    // A server restored from a backup may be behind this page. Take its state even so.
    if (n < this.n && this.#disconnected) this.pending = [];
    if (n >= this.n || this.#disconnected) this.#confirm(n, board);
    this.#disconnected = false;
    this.#resume();
  }

  onDisconnect() {
    this.#sent = [];
    this.#disconnected = true;
  }

  /** Discards the unconfirmed moves, for a game that ended before they were played. */
  dropPending() {
    this.pending = [];
    this.position = this.confirmed;
  }

  #undoesToUnknownPosition() {
    const before = this.#predict(this.pending.slice(0, -1));
    return before.previous === null;
  }

  /** @param {number} n */
  #takeSent(n) {
    const index = this.#sent.findIndex((entry) => entry.n === n);
    return this.#sent.splice(0, index + 1).at(-1);
  }

  /** @param {number} n @param {Board} board */
  #confirm(n, board) {
    const expected = this.#predict(this.pending.filter((entry) => entry.n <= n));
    // If another device has moved, drop the remaining moves: they assumed a different position.
    this.pending = agrees(expected, board) ? this.pending.filter((entry) => entry.n > n) : [];
    this.n = n;
    this.board = board;
    this.confirmed = fromBoard(board, expected);
    this.position = this.#predict(this.pending);
  }

  /** @param {Pending[]} moves @returns {Position} */
  #predict(moves) {
    return moves.reduce((position, { move }) => play(this.rules, position, move), this.confirmed);
  }

  #resume() {
    this.#maySend = true;
    this.#flush();
  }

  #flush() {
    if (!this.#maySend || this.#disconnected) return;
    for (const entry of this.pending) {
      if (this.#sent.includes(entry)) continue;
      this.#sent.push(entry);
      this.#send({ type: "move", ...entry });
    }
  }
}
