/** The requests about tournaments and clubs that pages outside their own make too. */

import { go } from "../router.js";
import { useResource, useStore } from "../ui/hooks.js";
import { messageOf, toast } from "../ui/messages.js";
import { create } from "./create.js";
import { deviceId } from "./device.js";
import { get, post } from "./http.js";
import { session } from "./session.js";

const FRIENDS_WINDOW_S = 3 * 86_400;

/** Names already seen, by id, so that a whole field need not ask for one as a round opens.
 * @type {Map<string, string>} */
export const tournamentNames = new Map();

/** Opens the player's one race of a round. @param {string} id @param {number} round */
export async function attemptRound(id, round) {
  const race = await post(`tournaments/${id}/rounds/${round}/attempt`, { device: deviceId() });
  go(`#/race/${race.id}`);
}

/** Makes a tournament of one open window round, enters it and shows its link.
 * @param {string} variant */
export async function playWhenYouLike(variant) {
  const settings = {
    name: `${session.value?.player.name}'s deal`,
    variant,
    rounds: [{ window_s: FRIENDS_WINDOW_S }],
  };
  const id = await create("tournaments", settings, (made) => made.id);
  try {
    await post(`tournaments/${id}/start`, { round: 1 });
    await post(`tournaments/${id}/join`);
  } catch (error) {
    // Its page has buttons for both steps.
    toast(messageOf(error));
  }
  go(`#/tournament/${id}`);
}

/** @returns {import("../ui/hooks.js").Resource<Club[]>} */
export function useOwnClubs() {
  const me = useStore(session)?.player.id;
  return useResource(async () => (me ? (await get("me/clubs")).clubs : []), [me]);
}
