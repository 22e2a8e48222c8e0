/** Keeps a race's seats up to date from messages that may arrive out of order. */

/** How long after their last move a player can be claimed against: with no socket, and with one. */
const CLAIM_AWAY_MS = 120_000;
export const CLAIM_IDLE_MS = 600_000;

/** A move postpones a claim, and the server sends no `race` to say so.
 * @param {Seat} seat @param {number} movedAt */
function afterActivity({ away_since, claimable_at }, movedAt) {
  if (!claimable_at) return {};
  const waitMs = away_since ? CLAIM_AWAY_MS : CLAIM_IDLE_MS;
  return {
    away_since: away_since && new Date(movedAt).toISOString(),
    claimable_at: new Date(movedAt + waitMs).toISOString(),
  };
}

/** @param {Race} race @param {Progress} event @returns {Race} */
export function withProgress(race, { seat: number, n, at_ms, foundation, status }) {
  const seats = race.seats.map((seat) => {
    if (seat.seat !== number || n <= seat.n) return seat;
    // After an undo this time is a little late, until the next `race` message corrects it.
    const time_ms = foundation === seat.foundation ? seat.time_ms : at_ms;
    const movedAt = Date.parse(race.starts_at ?? "") + at_ms;
    return { ...seat, n, status, foundation, time_ms, ...afterActivity(seat, movedAt) };
  });
  return { ...race, seats };
}

/** The newer of two views of a race, with each seat's latest progress from either.
 * @param {Race | null} known @param {Race} incoming @returns {Race} */
export function newerRace(known, incoming) {
  if (!known) return incoming;
  if (incoming.version < known.version) return known;
  const seats = incoming.seats.map((seat) => {
    const ours = known.seats.find((other) => other.seat === seat.seat);
    return ours && ours.n > seat.n ? ours : seat;
  });
  return { ...incoming, seats };
}

/** Seats in order of rank, by the server's rule. A replay's own ranks leave strikes out.
 * @param {Race} race @returns {(Seat & {rank: number})[]} */
export function standings(race) {
  /** @param {Seat} a @param {Seat} b */
  const compare = (a, b) =>
    Number(a.struck ?? 0) - Number(b.struck ?? 0) ||
    b.foundation - a.foundation ||
    a.time_ms - b.time_ms;
  return race.seats
    .map((seat) => {
      const rank = 1 + race.seats.filter((other) => compare(other, seat) < 0).length;
      return { ...seat, rank };
    })
    .sort((a, b) => a.rank - b.rank || a.seat - b.seat);
}
