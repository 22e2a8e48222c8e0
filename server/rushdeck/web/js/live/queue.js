/** The entries of a player's queue: moves and a resignation, numbered as the log will be. */

/** @typedef {{n: number, move: string}} Pending */

export const RESIGN = "resign";
/** The errors after which the same entry is sent again. */
export const RETRYABLE_CODES = ["rate_limited", "too_slow", "unavailable", "unreachable"];

/** @param {Pending} entry */
export const isMove = ({ move }) => move !== RESIGN;

/** @type {Record<string, string>} */
const CAUSES = {
  internal: "A fault in the server stopped that move.",
  out_of_sequence: "This game has changed, perhaps in another window.",
};

/** Such as "3 moves and your resignation". @param {Pending[]} entries */
export function describeQueue(entries) {
  const moves = entries.filter(isMove).length;
  const parts = [
    moves && `${moves} ${moves === 1 ? "move" : "moves"}`,
    moves < entries.length && "your resignation",
  ];
  return parts.filter(Boolean).join(" and ");
}

/** @param {Pending[]} entries @param {string} code @param {string} [message] */
export function describeLoss(entries, code, message) {
  const lost = describeQueue(code === "game_over" ? entries.filter(isMove) : entries);
  return `${CAUSES[code] ?? message} ${lost[0].toUpperCase()}${lost.slice(1)} did not count.`;
}
