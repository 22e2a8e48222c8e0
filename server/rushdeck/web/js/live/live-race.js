/** A race's live state, built from its socket's messages, for pages to draw. */

import { get, socketUrl } from "../api/http.js";
import { ownSeat, session } from "../api/session.js";
import { rulesOf } from "../api/variants.js";
import { endsGame } from "../rules/ending.js";
import { fromBoard, placed } from "../rules/position.js";
import { describeOutcome } from "../rules/words.js";
import { Observable } from "../store.js";
import { announce, toast } from "../ui/messages.js";
import { Game } from "./game.js";
import { releaseQueue, reportLoss, SavedQueue, takeQueue } from "./outbox.js";
import { RESIGN } from "./queue.js";
import { LiveSocket } from "./socket.js";
import { newerRace, withProgress } from "./standings.js";

/** Nobody reacts faster than this. So if a draw is answered within it, a second tap on the stock
 * was a double tap, and not a retry of a tap that seemed to do nothing. */
const DOUBLE_DRAW_MS = 300;
const WAITING = "Waiting for the server to catch up.";

export class LiveRace extends Observable {
  /** @type {Race | null} */
  race = null;
  /** The player's own game, once it has started. @type {Game | null} */
  game = null;
  /** Every seat's table in an open race.
   * @type {Map<number, import("../rules/position.js").Position>} */
  positions = new Map();
  /** @type {import("./socket.js").Connection} */
  connection = "connecting";
  /** A move that would lose the game, until the player has answered the question about it.
   * @type {{move: string, n: number} | null} */
  #losingMove = null;
  /** Set for a moment after a draw, with any second tap that waits for the drawn card.
   * @type {{next?: string} | null} */
  #draw = null;
  #queue;
  /** The stored queue as it was before this socket said hello.
   * @type {import("./queue.js").Pending[]} */
  #unrestored = [];

  /** @param {string} id */
  constructor(id) {
    super();
    this.#queue = new SavedQueue(id);
    this.socket = new LiveSocket({
      url: socketUrl(`races/${encodeURIComponent(id)}/ws`),
      token: () => session.value?.token,
      onMessage: (message) => this.#receive(message),
      onConnection: (connection) => {
        this.connection = connection;
        if (connection !== "live") this.game?.onDisconnect();
        this.notify();
      },
    });
  }

  /** Connects as the current player, and takes over their stored queue. */
  open() {
    const queue = new SavedQueue(this.#queue.race);
    if (queue.player !== this.#queue.player) this.game = null;
    this.#queue = queue;
    // Read before the `state` is made, so that it covers all that another tab has sent and removed.
    this.#unrestored = queue.entries;
    takeQueue(queue.race);
    this.game?.onDisconnect();
    this.socket.open();
  }

  /** What is still unsent goes on from the outbox. */
  close() {
    this.socket.close();
    releaseQueue(this.#queue.race);
  }

  /** The player's seat, also one that is only reserved for them. */
  get seat() {
    return this.race ? ownSeat(this.race) : null;
  }

  /** The race, with the player's own seat advanced by the moves that have no ack yet.
   * @param {Race} race */
  asShown(race) {
    const { game, seat } = this;
    if (!seat || !game || game.shownN === game.n) return race;
    return withProgress(race, {
      ...seat,
      n: game.shownN,
      at_ms: this.now() - Date.parse(race.starts_at ?? ""),
      foundation: placed(game.position),
    });
  }

  /** The server's clock. */
  now() {
    return Date.now() + this.socket.clockOffsetMs;
  }

  /** Until the time limit, by the server's clock. */
  get remainingMs() {
    const endsAt = this.race?.ends_at;
    return endsAt ? Date.parse(endsAt) - this.now() : Number.POSITIVE_INFINITY;
  }

  /** Whether anything that the player does now could still count. */
  get isPlayable() {
    const inPlay = this.seat?.status === "playing" && this.game && !this.game.resigning;
    return Boolean(inPlay) && this.connection !== "taken_over" && this.remainingMs > 0;
  }

  /** Plays a move, unless it needs the server's answer or the player's consent first.
   * @param {string} move */
  play(move, { consented = false } = {}) {
    const { game } = this;
    if (!game || !this.isPlayable) return this.notify();
    if (this.#draw && game.buriesUnseenCard(move)) {
      this.#draw.next = move;
      return;
    }
    const ends = consented ? "no" : endsGame(game.rules, game.position, move);
    if (ends === "yes") this.#losingMove = { move, n: game.shownN };
    else if (ends === "unknown") toast(WAITING);
    else this.#enqueue(move);
    this.notify();
  }

  /** The move that the player is being asked about, because it would lose the game. */
  get losingMove() {
    const asked = this.#losingMove;
    return asked && this.isPlayable && asked.n === this.game?.shownN ? asked.move : null;
  }

  dismissLosingMove() {
    this.#losingMove = null;
    this.notify();
  }

  resign() {
    if (this.isPlayable) this.#enqueue(RESIGN);
    this.notify();
  }

  /** @param {string} move */
  #enqueue(move) {
    if (!this.game?.play(move)) return toast(WAITING);
    this.#queue.entries = this.game.pending;
    this.#draw = move === "d" ? this.#awaitDrawnCard() : null;
  }

  #awaitDrawnCard() {
    /** @type {{next?: string}} */
    const draw = {};
    setTimeout(() => {
      if (this.#draw !== draw) return;
      this.#draw = null;
      if (draw.next) toast(WAITING);
    }, DOUBLE_DRAW_MS);
    return draw;
  }

  /** Reads the race without the socket, which may be closed or behind. */
  async refresh() {
    this.#receive({ type: "race", race: await get(`races/${this.race?.id}`) });
  }

  /** @param {ServerMessage} message */
  #receive(message) {
    if (message.type === "state") this.#onState(message);
    else if (message.type === "race") this.#onRace(message.race);
    else if (message.type === "ack") this.#onAck(message);
    else if (message.type === "moved") for (const event of message.events) this.#onProgress(event);
    else if (message.type === "rejected") this.game?.onRejected(message);
    // An error in place of the first `state` closes the socket, and gets a page of its own.
    else if (message.type === "error" && this.race) {
      toast(message.message);
      this.game?.onError();
    }
    this.#checkEnd();
    this.notify();
  }

  #checkEnd() {
    const status = this.seat?.status;
    if (status && status !== "playing") this.game?.onEnd(status);
  }

  /** @param {StateMessage} state */
  #onState({ race, n, board, boards }) {
    // Events after a `state` follow on from its numbers, so it replaces all that was known.
    this.race = race;
    for (const each of boards ?? []) this.positions.set(each.seat, fromBoard(each.board));
    if (!board) {
      this.game = null;
      return;
    }
    this.game ??= new Game(rulesOf(race.variant), n, board, {
      send: (message) => this.socket.send(message),
      onAnswered: (entries) => this.#queue.remove(entries),
      onLoss: (loss) => this.#onLoss(loss),
    });
    this.game.restore(this.#unrestored);
    this.#unrestored = [];
    this.#checkEnd();
    this.game.onState(n, board);
  }

  /** @param {string} loss */
  #onLoss(loss) {
    reportLoss(loss);
    // After a rejection the server refuses all higher numbers, until the next `hello`.
    this.socket.hello();
  }

  /** @param {Race} race */
  #onRace(race) {
    const before = this.race?.starts_at;
    this.race = newerRace(this.race, race);
    // A start that has moved may mean that the server's clock was stepped, so measure it again.
    if (before && before !== this.race.starts_at) this.socket.hello();
  }

  /** @param {Ack} ack */
  #onAck(ack) {
    const { seat } = this;
    if (!this.game || !seat) return;
    const { confirmed: before, n } = this.game;
    this.#onProgress({ ...ack, seat: seat.seat, foundation: placed(ack.board) });
    this.#checkEnd();
    this.game.onAck(ack);
    if (ack.n === n + 1) announce(describeOutcome(before, ack.move, this.game.confirmed));
    const next = this.#draw?.next;
    if (next && !this.game.buriesUnseenCard(next)) this.play(next);
  }

  /** @param {Progress} event */
  #onProgress(event) {
    if (this.race) this.race = withProgress(this.race, event);
    if (event.board) this.positions.set(event.seat, fromBoard(event.board));
  }
}
