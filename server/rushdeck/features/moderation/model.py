"""A finished race's standings, worked out again from nothing but its seed and its log."""

from collections.abc import Mapping
from typing import NamedTuple

from rushdeck.features.fairplay.model import pace
from rushdeck.features.races.model.game import fold, opening
from rushdeck.features.races.model.race import Race, Seat
from rushdeck.features.races.model.ranking import ranks
from rushdeck.protocol import Event, SeatStatus
from rushdeck.rules import IllegalMove, MalformedMove


class BrokenLog(Exception):
    """The log is not that of a finished game, so nothing can be derived from it."""


class Standing(NamedTuple):
    """The fields of a seat that follow from the log."""

    status: SeatStatus
    n: int
    at_ms: int
    foundation: int
    time_ms: int
    rank: int | None
    flagged: bool

    @classmethod
    def of(cls, seat: Seat) -> "Standing":
        return cls._make(getattr(seat, name) for name in cls._fields)


def standings(race: Race, logs: Mapping[int, list[Event]]) -> dict[int, Standing]:
    """`logs` and the answer are by seat number."""
    games = []
    for seat in race.seats:
        try:
            games.append(fold(opening(race.variant, race.seed), logs[seat.number]))
        except (IllegalMove, MalformedMove) as error:
            raise BrokenLog(
                f"Seat {seat.number} has a move that cannot be played: {error}"
            ) from None
        if games[-1].status == "playing":
            raise BrokenLog(f"The log of seat {seat.number} stops before its game's end.")
    places = ranks(games, [seat.struck for seat in race.seats])
    return {
        seat.number: Standing(
            game.status,
            game.n,
            game.at_ms,
            game.foundation,
            game.time_ms,
            rank,
            flagged=seat.kind == "player" and pace.is_inhuman(logs[seat.number], game.time_ms),
        )
        for seat, game, rank in zip(race.seats, games, places, strict=True)
    }
