/** The notation of moves. `d`, `r` and `u` are draw, redeal and undo; the rest move cards. */

/** @typedef {{from: string, to: string, size: number}} Transfer `to` is a pile, or `f`. */

/** @param {Transfer} transfer */
export const formatMove = ({ from, to, size }) => `${from}>${to}${size > 1 ? `x${size}` : ""}`;

/** @param {string} move @returns {Transfer | null} */
export function parseTransfer(move) {
  const match = /^(w|t\d)>(f|t\d)(?:x(\d+))?$/.exec(move);
  return match && { from: match[1], to: match[2], size: Number(match[3] ?? 1) };
}
