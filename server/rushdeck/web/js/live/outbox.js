/**
 * Keeps each game's queue in local storage, and sends those whose table is not open.
 *
 * It sends by request, because a socket would take the seat from another window. Several tabs may
 * send the same move, and the server stores it once.
 */

import { ApiError, get, post } from "../api/http.js";
import { session } from "../api/session.js";
import { Store, savedStore } from "../store.js";
import { isolate } from "../ui/format.js";
import { toast } from "../ui/messages.js";
import { describeLoss, describeQueue, isMove, RETRYABLE_CODES } from "./queue.js";

/** @import { Pending } from "./queue.js" */
/** @typedef {{player: string, race: string, savedAt: number, entries: Pending[]}} Saved */

const RETRY_MS = 3000;
/** Longer than any game. This clears out the queues of players who never sign in again. */
const KEPT_MS = 7 * 24 * 3600 * 1000;
const LOSS_TOAST_MS = 10_000;

const saved = savedStore("outbox", /** @type {Saved[]} */ ([]));
/** The races whose table is open in this tab. @type {Set<string>} */
const atTable = new Set();
/** What could not be sent from this page and will be tried again, in words. */
export const stalled = new Store("");
let sending = false;
let retryTimer = 0;

/** @param {string} loss */
export const reportLoss = (loss) => toast(loss, LOSS_TOAST_MS);

/** One player's stored queue for one race. */
export class SavedQueue {
  /** @param {string} race @param {string} [player] */
  constructor(race, player = session.value?.player.id ?? "") {
    this.race = race;
    this.player = player;
  }

  /** @param {Saved} queue */
  #matches = ({ race, player }) => race === this.race && player === this.player;

  get entries() {
    return saved.value.find(this.#matches)?.entries ?? [];
  }

  set entries(entries) {
    const { race, player } = this;
    const savedAt = Date.now();
    const others = saved.value.filter(
      (queue) => !this.#matches(queue) && savedAt - queue.savedAt < KEPT_MS,
    );
    saved.set(entries.length ? [...others, { player, race, savedAt, entries }] : others);
  }

  /** Removes only these, since another tab may have added more. @param {Pending[]} answered */
  remove(answered) {
    const rest = this.entries.filter(
      ({ n, move }) => !answered.some((entry) => entry.n === n && entry.move === move),
    );
    if (rest.length < this.entries.length) this.entries = rest;
  }
}

/** Leaves a race's queue to its table. @param {string} race */
export const takeQueue = (race) => void atTable.add(race);

/** @param {string} race */
export function releaseQueue(race) {
  atTable.delete(race);
  sendAll({ warn: true });
}

/** Resigns by request, behind any queued moves. It fails if they do. @param {string} race */
export async function resignAfterQueue(race) {
  const queue = new SavedQueue(race);
  while (queue.entries.length) await sendNext(queue);
  await post(`races/${race}/resign`);
}

/** Sends what earlier visits left, and warns before the tab closes on something unsent. */
export function startOutbox() {
  let player = session.value?.player;
  session.subscribe(() => {
    if (player && player.id !== session.value?.player.id) reportStranded(player);
    player = session.value?.player;
    sendAll();
  });
  addEventListener("online", () => sendAll());
  addEventListener("beforeunload", (event) => ownQueues().length && event.preventDefault());
  sendAll();
}

/** A queue is sent only as its own player. @param {Player} player Who has just left this browser. */
function reportStranded({ id, name }) {
  const entries = saved.value.flatMap((queue) => (queue.player === id ? queue.entries : []));
  if (!entries.length) return;
  const text = `Sign in or switch back to ${isolate(name)} to send ${describeQueue(entries)}.`;
  // After the toast that names the new player, which would replace it.
  queueMicrotask(() => reportLoss(text));
}

const ownQueues = () => saved.value.filter(({ player }) => player === session.value?.player.id);
const nextQueue = () => ownQueues().find(({ race }) => !atTable.has(race));

async function sendAll({ warn = false } = {}) {
  const waiting = nextQueue();
  if (!waiting) return stalled.set("");
  if (warn) toast(`Still sending ${describeQueue(waiting.entries)}. Keep this tab open.`);
  if (sending) return;
  sending = true;
  clearTimeout(retryTimer);
  for (let next = nextQueue(); next; next = nextQueue()) {
    try {
      await sendNext(new SavedQueue(next.race));
    } catch (error) {
      if (error instanceof Lost) reportLoss(error.message);
      else {
        retryTimer = setTimeout(sendAll, RETRY_MS);
        break;
      }
    }
  }
  stalled.set(describeQueue(nextQueue()?.entries ?? []));
  sending = false;
}

/** The server has refused a queue for good. */
class Lost extends Error {}

/** Sends a queue's first entry, and removes what has its final answer. @param {SavedQueue} queue */
async function sendNext(queue) {
  const { entries, race } = queue;
  const [first] = entries;
  try {
    if (isMove(first)) await post(`races/${race}/moves`, first);
    else await resignAt(queue, first.n);
    queue.remove([first]);
  } catch (error) {
    // A queue outlasts a sign-out, in case its player signs in again.
    const final = error instanceof ApiError && error.code !== "unauthorized";
    if (!final || RETRYABLE_CODES.includes(error.code)) throw error;
    queue.remove(entries);
    // A game that ended just before its resignation has lost nothing.
    if (error.code === "game_over" && !isMove(first)) return;
    throw new Lost(describeLoss(entries, error.code, error.message));
  }
}

/** Resigns only the game that the player saw, not one that has gone on since.
 * @param {SavedQueue} queue @param {number} n */
async function resignAt({ race, player }, n) {
  /** @type {Race} */
  const { seats } = await get(`races/${race}`);
  const seat = seats.find((each) => each.kind === "player" && each.player.id === player);
  if (seat?.status !== "playing") return;
  if (player !== session.value?.player.id) throw new ApiError("unauthorized", "Sign in again.");
  if (seat.n !== n - 1) throw new ApiError("out_of_sequence", "The game has gone on.");
  await post(`races/${race}/resign`);
}
