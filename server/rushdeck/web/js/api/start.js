/** The ways to create or join a race. Each then opens that race's page. */

import { go } from "../router.js";
import { messageOf, toast } from "../ui/messages.js";
import { create } from "./create.js";
import { deviceId } from "./device.js";
import { get, hasCode, post } from "./http.js";

/** @param {Race} race */
const enter = (race) => go(`#/race/${race.id}`);

/** @param {object} settings */
export const openLobby = (settings) => create("races", settings, enter);

/** Creates a race and starts it at once.
 * @param {object} settings @param {string} [strength] Adds a bot of this strength. */
const startNow = (settings, strength) =>
  create("races", settings, async (/** @type {Race} */ race) => {
    const lacksBot = strength && !race.seats.some((seat) => seat.strength);
    if (lacksBot) await post(`races/${race.id}/bots`, { strength });
    enter(await post(`races/${race.id}/ready`));
  });

/** @param {object} settings */
export const practise = (settings) => startNow({ ...settings, seats: 1, countdown_s: 0 });

/** @param {string} variant @param {string} strength @param {object} [settings] */
export const raceBot = (variant, strength, settings) =>
  startNow({ ...settings, variant }, strength);

/** Invites players to a race, which starts once they have all accepted.
 * @param {string} variant @param {Player[]} players */
export const challenge = (variant, players) =>
  startNow({ variant, seats: players.length + 1, invite: players.map(({ id }) => id) });

/** Accepts an invitation or a rematch, and gets ready unless the lobby has a warning to show first.
 * @param {string} id @param {boolean} [warned] The player has seen that the host chose the deal. */
export async function accept(id, warned) {
  const needsWarning = !warned && (await get(`races/${id}`)).custom_seed;
  enter(await post(`races/${id}/${needsWarning ? "join" : "ready"}`));
}

/** @param {string} variant @param {string} race_id @param {number} seat */
export const raceGhost = (variant, race_id, seat) =>
  startNow({ variant, ghost: { race_id, seat } });

/** Searches for a rival. A player who is in a match already is told so, and taken to it.
 * @param {string} variant */
export async function quickMatch(variant) {
  try {
    enter(await post("matchmaking", { variant, only_new: true }));
  } catch (error) {
    if (!hasCode(error, "race_started")) throw error;
    enter(await post("matchmaking", { variant }));
    toast(messageOf(error));
  }
}

/** @param {string} variant */
export const attemptDaily = async (variant) =>
  enter(await post(`daily/${variant}/today/attempt`, { device: deviceId() }));

/** Offers a rematch, or accepts the one on offer. @param {Race} race */
export const rematch = async (race) => enter(await post(`races/${race.id}/rematch`));
