/** Where the player stands on a day's leaderboard. */

import { get } from "../api/http.js";
import { ordinal } from "../ui/format.js";
import { useResource } from "../ui/hooks.js";

const REFRESH_MS = 60_000;

/** Such as "3rd of 12", once the player's attempt has ended. It changes as others finish.
 * @param {Race | null | undefined} attempt */
export function useDailyRank(attempt) {
  const seat = attempt?.status === "finished" ? attempt.seats[0] : null;
  const load = async () => {
    // A result with no card holds no place. One that is struck, or on a known deal, has no row.
    if (!attempt || !seat?.foundation || seat.struck || attempt.custom_seed) return null;
    const { id, bot } = seat.player;
    const path = `daily/${attempt.variant}/${attempt.day}/leaderboard`;
    /** @type {{entries: Entry[], total: number}} */
    const { entries, total } = await get(path, { around: id, bots: bot, limit: 1 });
    return `${ordinal(entries[0].rank)} of ${total}`;
  };
  return useResource(load, [attempt?.id, seat?.struck], REFRESH_MS).data;
}
