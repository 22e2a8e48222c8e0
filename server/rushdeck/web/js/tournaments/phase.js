/** Where a tournament stands, and what its viewer can do next. No DOM. */

/** @param {TournamentSummary} tournament */
export const isOver = ({ status }) => status === "finished" || status === "cancelled";

/** @param {Tournament} tournament */
export const runningRound = ({ rounds }) => rounds.find(({ status }) => status === "running");

/** @param {Tournament} tournament */
export const nextRound = ({ rounds }) => rounds.find(({ status }) => status === "scheduled");

/** Whether there are standings to show. @param {Tournament} tournament */
export const hasBegun = ({ rounds }) =>
  rounds.some(({ status }) => status === "running" || status === "finished");

/** Changes whenever a round opens, closes or ends. @param {Tournament} tournament */
export const progressOf = ({ rounds }) =>
  rounds.map(({ status, is_open }) => `${status} ${is_open}`).join();

/** What is happening now, and the time that it counts down to.
 * @param {Tournament} tournament @returns {{text: string, until?: string | null}} */
export function headlineOf(tournament) {
  if (tournament.status === "cancelled") return { text: "This tournament was cancelled" };
  const round = runningRound(tournament) ?? nextRound(tournament);
  if (!round) return { text: "Finished" };
  const name = tournament.rounds.length > 1 ? `Round ${round.round}` : "The round";
  if (round.status === "running") {
    if (!round.is_open) return { text: `${name} has closed, and its last games are ending` };
    if (Date.parse(round.starts_at ?? "") > Date.parse(tournament.now))
      return { text: `${name} is seated, and starts in`, until: round.starts_at };
    const text = round.window_s ? `${name} is open, and closes in` : `${name} is live, and ends in`;
    return { text, until: round.closes_at };
  }
  const until = round.opens_at ?? round.planned_at;
  const verb = round.window_s ? "opens" : "starts";
  return until
    ? { text: `${name} ${verb} in`, until }
    : { text: `${name} ${verb} when the organiser says` };
}

/** @typedef {{note?: string, raceId?: string, play?: number, join?: boolean}} Step
 * `raceId` is a game to return to, and `play` a window round to begin. */

/** @param {Tournament} tournament @param {string | undefined} playerId @returns {Step} */
export function stepOf(tournament, playerId) {
  const { entry, games, rounds, commentators, approval } = tournament;
  if (isOver(tournament)) return {};
  if (commentators.some(({ player }) => player.id === playerId))
    return { note: "A commentator cannot enter." };
  if (entry?.status === "kicked") return { note: "The organiser removed you." };
  if (entry?.status === "pending") return { note: "Waiting for the organiser to admit you." };
  if (entry?.out_after && entry.status === "withdrawn")
    return { note: `You withdrew, and are out after round ${entry.out_after}.` };
  if (entry?.out_after) return { note: `You went out after round ${entry.out_after}.` };
  const unfinished = games.find(({ ended }) => !ended);
  if (unfinished) return { raceId: unfinished.race_id };

  const running = runningRound(tournament);
  const played = games.some(({ round }) => round === running?.round);
  const play = running?.is_open && running.window_s && !played ? running.round : undefined;
  const next = nextRound(tournament);
  if (entry?.status === "entered") {
    if (play) return { play };
    if (played) return { note: `You have played round ${running?.round}.` };
    if (!next) return { note: "The last round began without you." };
    const where = next.window_s ? "" : " Stay on this page, and it takes you to the table.";
    return { note: `You are in${running ? `, from round ${next.round}` : ""}.${where}` };
  }
  const cut = rounds.some(({ status, qualify }) => status === "finished" && qualify);
  if ((cut && !entry) || !(play || next)) return { note: "Entry has closed." };
  if (play && !approval) return { join: true, play };
  return {
    join: true,
    note: running && !play ? `You would play from round ${next?.round}.` : undefined,
  };
}
