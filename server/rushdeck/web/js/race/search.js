/** Cancels a search for a rival when its page is left, so that no rated race starts unseen. */

import { get, hasCode, post } from "../api/http.js";
import { ownSeat, session } from "../api/session.js";
import { go } from "../router.js";
import { messageOf, toast } from "../ui/messages.js";
import { policyOf } from "./kinds.js";

/** @param {Race} race */
const isMySearch = (race) =>
  policyOf(race).searchesForRival && race.status === "waiting" && !race.starts_at && ownSeat(race);

/** @param {string} id */
function takeToTable(id) {
  toast("A rival has just arrived.");
  go(`#/race/${id}`);
}

/** @param {string} id @param {import("../live/live-race.js").LiveRace} live */
export async function endSearch(id, live) {
  // The search goes on in the window that took it over.
  if (live.connection === "taken_over") return;
  const path = `races/${encodeURIComponent(id)}`;
  // The page can be left before its socket has said what kind of race this is.
  const stillLoading = !live.race && live.connection === "connecting" && session.value;
  const race = stillLoading ? await get(path).catch(() => null) : live.race;
  if (!race || !isMySearch(race)) return;
  try {
    const { moved_to } = await post(`${path}/leave`);
    if (moved_to) takeToTable(moved_to);
    else toast("The search for a rival is cancelled.");
  } catch (error) {
    if (hasCode(error, "race_started")) takeToTable(id);
    else toast(`The search for a rival may still be on. ${messageOf(error)}`);
  }
}
