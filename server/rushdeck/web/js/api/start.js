/** The ways to create or join a race. Each then opens that race's page. */

import { go } from "../router.js";
import { post } from "./http.js";

/** @param {Race} race */
const enter = (race) => go(`#/race/${race.id}`);

/** @param {object} settings */
export const openLobby = async (settings) => enter(await post("races", settings));

/** Creates a race and starts it at once.
 * @param {object} settings @param {string} [strength] Adds a bot of this strength. */
async function startNow(settings, strength) {
  const race = await post("races", settings);
  if (strength) await post(`races/${race.id}/bots`, { strength });
  enter(await post(`races/${race.id}/ready`));
}

/** @param {object} settings */
export const practise = (settings) => startNow({ ...settings, seats: 1, countdown_s: 0 });

/** @param {string} variant @param {string} strength */
export const raceBot = (variant, strength) => startNow({ variant }, strength);

/** @param {string} variant @param {string} race_id @param {number} seat */
export const raceGhost = (variant, race_id, seat) =>
  startNow({ variant, ghost: { race_id, seat } });

/** @param {string} variant */
export const quickMatch = async (variant) => enter(await post("matchmaking", { variant }));

/** @param {string} variant */
export const attemptDaily = async (variant) => enter(await post(`daily/${variant}/today/attempt`));

/** Offers a rematch, or accepts the one on offer. @param {Race} race */
export const rematch = async (race) => enter(await post(`races/${race.id}/rematch`));
