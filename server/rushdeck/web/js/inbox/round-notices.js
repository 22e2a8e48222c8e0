/** Which of the player's rounds are news before they have a seat in them. No DOM. */

const SOON_MS = 5 * 60_000;
/** A round that is this late is waiting for the one before, or this device's clock is wrong. */
const OVERDUE_MS = 60_000;
const LONGEST_LAST_CALL_MS = 3_600_000;

/** @param {string} instant */
const timeOf = (instant) => new Date(instant).toLocaleTimeString("en-GB", { timeStyle: "short" });

/** @typedef {{key: string, stage: "soon" | "open" | "closing", text: string, subject: string,
 *   round: InboxRound}} RoundNotice */

/** @param {InboxRound} round @param {number} nowMs @returns {[RoundNotice["stage"], string] | null} */
function newsOf({ is_live, is_open, opens_at, closes_at, race_id }, nowMs) {
  if (race_id || !opens_at) return null;
  const opensMs = Date.parse(opens_at);
  if (is_live) {
    const isSoon = opensMs - SOON_MS <= nowMs && nowMs < opensMs + OVERDUE_MS;
    return isSoon ? ["soon", `starts at ${timeOf(opens_at)}`] : null;
  }
  if (!is_open || !closes_at) return null;
  const closesMs = Date.parse(closes_at);
  const lastCallMs = Math.min((closesMs - opensMs) / 4, LONGEST_LAST_CALL_MS);
  const isClosing = closesMs - lastCallMs <= nowMs && nowMs < closesMs;
  return isClosing ? ["closing", `closes at ${timeOf(closes_at)}`] : ["open", "is open"];
}

/** The most urgent first. @param {InboxRound[]} rounds @param {number} nowMs @returns {RoundNotice[]} */
export const roundNoticesOf = (rounds, nowMs) =>
  rounds
    .flatMap((round) => {
      const news = newsOf(round, nowMs);
      if (!news) return [];
      const [stage, words] = news;
      const subject = round.tournament_id;
      // With the time, so that a round that was moved is news again.
      const key = `${subject}:${round.round}:${stage}:${round.opens_at}`;
      return [{ key, stage, text: `Round ${round.round} ${words}`, subject, round }];
    })
    .sort((a, b) => Number(a.stage === "open") - Number(b.stage === "open"));
