/** A race's or the inbox's WebSocket, kept open through sleep, lost networks and server restarts. */

import { banMessage } from "../api/ban.js";

/**
 * @typedef {"connecting" | "live" | "reconnecting" | "taken_over" | "unauthorized" | "no_race"
 *   | "refused"} Connection
 */

/** The close codes after which trying again would not help. @type {Record<number, Connection>} */
const FINAL_CLOSE_CODES = {
  1009: "refused",
  4401: "unauthorized",
  4403: "refused",
  4404: "no_race",
  4409: "taken_over",
};
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 4000;
/** A dead socket can look open for minutes, so send `hello` as a heartbeat when it is idle. */
const IDLE_MS = 20_000;
const ANSWER_TIMEOUT_MS = 8000;

export class LiveSocket {
  /** @type {WebSocket | null} */
  #socket = null;
  #hasState = false;
  #failures = 0;
  #helloAt = 0;
  /** The one pending timer: a reconnect, a heartbeat, or the timeout for an answer. */
  #timer = 0;
  #awaitingAnswer = false;
  #listeners = new AbortController();
  #probe = new AbortController();
  #options;

  /** The server's clock minus this device's. */
  clockOffsetMs = 0;

  /**
   * @param {object} options
   * @param {string} options.url
   * @param {number} [options.idleMs] The silence after which a heartbeat is sent.
   * @param {() => string | undefined} options.token
   * @param {(message: ServerMessage) => void} options.onMessage
   * @param {(connection: Connection) => void} options.onConnection
   */
  constructor(options) {
    this.#options = options;
  }

  open() {
    this.close();
    this.#listeners = new AbortController();
    const { signal } = this.#listeners;
    addEventListener("online", () => this.#checkConnection(), { signal });
    addEventListener("offline", () => this.hello(), { signal });
    document.addEventListener(
      "visibilitychange",
      () => document.hidden || this.#checkConnection(),
      {
        signal,
      },
    );
    this.#connect();
  }

  close() {
    this.#listeners.abort();
    this.#closeSocket();
  }

  /** Asks for a fresh `state` or `inbox`. */
  hello() {
    this.#helloAt = Date.now();
    this.#transmit({ type: "hello", token: this.#options.token() });
  }

  /** Sends a message that the server will answer. Without a connection it is dropped.
   * @param {object} message */
  send(message) {
    if (this.#hasState) this.#transmit(message);
  }

  /** @param {object} message */
  #transmit(message) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return;
    this.#socket.send(JSON.stringify(message));
    this.#awaitAnswer();
  }

  #connect() {
    this.#closeSocket();
    const socket = new WebSocket(this.#options.url);
    socket.onopen = () => this.hello();
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    socket.onclose = ({ code }) => this.#onLost(FINAL_CLOSE_CODES[code]);
    this.#socket = socket;
    this.#awaitAnswer();
  }

  /** Firefox delays a socket by up to a minute after others have failed, but never a request.
   * So once a retry has failed, wait until the server answers a request. */
  async #reconnect() {
    if (this.#failures < 2) return this.#connect();
    this.#closeSocket();
    this.#probe = new AbortController();
    const { signal } = this.#probe;
    this.#awaitAnswer();
    const response = await fetch("healthz", { signal, cache: "no-store" }).catch(() => null);
    if (signal.aborted) return;
    // A proxy may keep this path to itself, so only a 5xx means that the server is down.
    if (response && response.status < 500) this.#connect();
    else this.#onLost();
  }

  /** @param {ServerMessage} message */
  #receive(message) {
    this.#awaitingAnswer = false;
    this.#setTimer(this.#options.idleMs ?? IDLE_MS, () => this.hello());
    if (message.type === "state" || message.type === "inbox") {
      if (message.type === "state" && this.#helloAt) {
        this.clockOffsetMs = Date.parse(message.now) - (this.#helloAt + Date.now()) / 2;
      }
      this.#helloAt = 0;
      this.#failures = 0;
      this.#hasState = true;
      this.#options.onConnection("live");
    }
    if (message.type === "error" && message.code === "banned") {
      // The close that follows would be taken for a revoked token, which a guest would then lose.
      banMessage.set(message.message);
      return this.#onLost("refused");
    }
    this.#options.onMessage(message);
  }

  /** @param {Connection} [final] */
  #onLost(final) {
    this.#closeSocket();
    if (final) {
      this.close();
    } else {
      const delayMs = Math.min(FIRST_RETRY_MS * 2 ** this.#failures, LONGEST_RETRY_MS);
      this.#failures += 1;
      // Jitter, so that clients do not all reconnect to a restarted server at once.
      this.#setTimer(delayMs * (0.5 + Math.random() / 2), () => this.#reconnect());
    }
    this.#options.onConnection(final ?? "reconnecting");
  }

  #checkConnection() {
    if (this.#socket) this.hello();
    else this.#reconnect();
  }

  #closeSocket() {
    clearTimeout(this.#timer);
    this.#probe.abort();
    this.#hasState = this.#awaitingAnswer = false;
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
  }

  #awaitAnswer() {
    if (this.#awaitingAnswer) return;
    this.#awaitingAnswer = true;
    this.#setTimer(ANSWER_TIMEOUT_MS, () => this.#onLost());
  }

  /** @param {number} delayMs @param {() => void} action */
  #setTimer(delayMs, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, delayMs);
  }
}
