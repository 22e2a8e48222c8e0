/** A race's live state, built from its socket's messages, for pages to draw. */

import { get, post, socketUrl } from "../api/http.js";
import { ownSeat, session } from "../api/session.js";
import { rulesOf } from "../api/variants.js";
import { fromBoard, placed } from "../rules/position.js";
import { describeOutcome } from "../rules/words.js";
import { Observable } from "../store.js";
import { announce, toast } from "../ui/messages.js";
import { Game } from "./game.js";
import { LiveSocket } from "./socket.js";
import { newerRace, withProgress } from "./standings.js";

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

  /** @param {string} id */
  constructor(id) {
    super();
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

  /** The player's seat, also one that is only reserved for them. */
  get seat() {
    return this.race ? ownSeat(this.race) : null;
  }

  /** The race, with the player's own seat advanced by the moves that have no ack yet.
   * @param {Race} race */
  asShown(race) {
    const { game, seat } = this;
    if (!seat || !game?.pending.length) return race;
    return withProgress(race, {
      ...seat,
      n: game.n + game.pending.length,
      at_ms: this.now() - Date.parse(race.starts_at ?? ""),
      foundation: placed(game.position),
    });
  }

  /** The server's clock. */
  now() {
    return Date.now() + this.socket.clockOffsetMs;
  }

  /** @param {string} move */
  play(move) {
    if (this.seat?.status !== "playing") return;
    if (!this.game?.play(move)) toast("Waiting for the server to catch up.");
    this.notify();
  }

  /** Resigns over the socket if it is connected, so as not to overtake moves in flight. */
  async resign() {
    if (this.connection === "live") this.socket.send({ type: "resign" });
    else await post(`races/${this.race?.id}/resign`);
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
    // An error in place of the first `state` closes the socket, and gets a page of its own.
    else if (message.type === "error" && this.race) toast(message.message);
    else if (message.type === "rejected") {
      const reason = this.game?.onRejected(message);
      if (reason) toast(reason);
    }
    const status = this.seat?.status;
    if (status === "resigned" || status === "timed_out") this.game?.dropPending();
    this.notify();
  }

  /** @param {StateMessage} state */
  #onState({ race, n, board, boards }) {
    // Events after a `state` follow on from its numbers, so it replaces all that was known.
    this.race = race;
    for (const each of boards ?? []) this.positions.set(each.seat, fromBoard(each.board));
    if (!board) this.game = null;
    else if (this.game) this.game.onState(n, board);
    else this.game = new Game(rulesOf(race.variant), n, board, (move) => this.socket.send(move));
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
    this.game.onAck(ack);
    if (ack.n === n + 1) announce(describeOutcome(before, ack.move, this.game.confirmed));
    this.#onProgress({ ...ack, seat: seat.seat, foundation: placed(ack.board) });
  }

  /** @param {Progress} event */
  #onProgress(event) {
    if (this.race) this.race = withProgress(this.race, event);
    if (event.board) this.positions.set(event.seat, fromBoard(event.board));
  }
}
