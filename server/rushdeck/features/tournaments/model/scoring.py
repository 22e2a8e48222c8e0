"""The points of a round, an entrant's total, and the order of the standings."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeAlias

from rushdeck.protocol import MAX_ROUNDS, SeatStatus

WINNERS_POINTS = 1000

Order: TypeAlias = tuple[int, int, int, int]
"""Lower is better, and equal ones share a rank."""


class Played(NamedTuple):
    """What scoring needs of a seat."""

    status: SeatStatus
    n: int
    foundation: int
    time_ms: int
    struck: bool

    @property
    def is_in_field(self) -> bool:
        """Whether it made a move, and stands. A resignation or a timeout is an event too."""
        return not self.struck and self.n > (self.status in ("resigned", "timed_out"))


class Score(NamedTuple):
    points: int = 0
    foundation: int = 0
    time_ms: int = 0

    @classmethod
    def of(cls, game: Played, points: int) -> "Score":
        return cls(points, game.foundation, game.time_ms) if game.is_in_field else cls()

    def order(self, out_after: int | None = None) -> Order:
        return -(out_after or MAX_ROUNDS + 1), -self.points, -self.foundation, self.time_ms


class Total(NamedTuple):
    score: Score = Score()
    weakest: Score = Score()
    """The result that a better one would push out. Nothing, while there is room for another."""

    def with_result(self, result: Score) -> Score:
        if result.order() >= self.weakest.order():
            return self.score
        parts = zip(self.score, result, self.weakest, strict=True)
        return Score(*(summed + added - dropped for summed, added, dropped in parts))


def round_points(games: Mapping[str, Played]) -> dict[str, int]:
    """By player: floor(1000 * (beaten + tied / 2 + 1) / field), or 0 outside the field."""
    field = {
        who: (game.foundation, -game.time_ms) for who, game in games.items() if game.is_in_field
    }
    worst_first = sorted(field.values())
    points = dict.fromkeys(games, 0)
    for who, result in field.items():
        beaten = bisect_left(worst_first, result)
        tied = bisect_right(worst_first, result) - beaten - 1
        points[who] = WINNERS_POINTS * (2 * beaten + tied + 2) // (2 * len(field))
    return points


def counted(results: Mapping[int, Score], most: int) -> list[int]:
    """The rounds whose results are summed, best first."""
    return sorted(results, key=lambda round: (results[round].order(), round))[:most]


def total(results: Mapping[int, Score], most: int) -> Total:
    """`results` are by round, and the best `most` of them count."""
    best = [results[round] for round in counted(results, most)]
    summed = Score(*map(sum, zip(*best, strict=True)))
    return Total(summed, best[-1] if len(best) == most else Score())


def last_to_qualify(contenders: Iterable[Score], places: int) -> Order | None:
    """Whoever is no worse than this goes on. None if there are no contenders."""
    return max(sorted(score.order() for score in contenders)[:places], default=None)
