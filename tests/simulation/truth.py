"""The stored log, played through. Everything that clients were told is held against it."""

from collections import defaultdict
from typing import NamedTuple

from rushdeck.features.races.model.game import Game, opening
from rushdeck.protocol import Event
from rushdeck.rules import IllegalMove, MalformedMove


class Broken(AssertionError):
    """A promise that the run did not keep."""


def require(holds, promise, *evidence):
    if not holds:
        raise Broken(" ".join([promise, *map(str, evidence)]))


class SeatTruth(NamedTuple):
    moves: list[str | None]
    games: list[Game]
    """Both are indexed by `n`."""


class RaceTruth(NamedTuple):
    seed: str
    is_open: bool
    seats: dict[int, SeatTruth]


def read_truth(sql):
    """By race id."""
    logs = defaultdict(list)
    for seat_id, *row in sql.execute(
        "SELECT seat_id, n, at_ms, move, foundation FROM events ORDER BY seat_id, n"
    ):
        logs[seat_id].append(row)
    races = {}
    for race_id, variant, seed, is_open, seat_id, number in sql.execute(
        "SELECT races.id, variant, seed, open, seats.id, number"
        " FROM races LEFT JOIN seats ON race_id = races.id"
    ):
        race = races.setdefault(race_id, RaceTruth(seed, is_open, {}))
        race.seats[number] = _play(opening(variant, seed), logs[seat_id])
    return races


def _play(game, log):
    seat = SeatTruth([None], [game])
    for n, at_ms, move, foundation in log:
        require(n == game.n + 1, "A log has a gap before event", n)
        try:
            game = game.after(Event(n, at_ms, move))
        except (IllegalMove, MalformedMove) as cause:
            raise Broken(f"A log does not replay legally: event {n}, {move}: {cause}") from None
        require(foundation == game.foundation, "A log has the wrong score at event", n)
        seat.moves.append(move)
        seat.games.append(game)
    return seat
