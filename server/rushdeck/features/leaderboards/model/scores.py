"""Which results count, and the rows that they earn on each leaderboard."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from typing import Literal, NamedTuple, TypeAlias

from rushdeck.features.races.model.race import Race
from rushdeck.features.ratings.model import Skill
from rushdeck.infra.common.days import Period, periods_of
from rushdeck.rules import DECK_SIZE

LeaderboardKind: TypeAlias = Literal["day", "week", "month", "fastest", "ratings"]

_CARD = 10**8
"""What a card takes off a score: more than the milliseconds of a month of attempts."""

_BAND_WIDTHS: dict[LeaderboardKind, int] = {
    "day": 120_000,
    "week": 3_600_000,
    "month": _CARD,
    "fastest": 5000,
    "ratings": 2,
}
"""Each cuts its leaderboard into at most a few thousand bands. After a change, rebuild."""
SUB_BAND_WIDTH = 100_000
"""Cuts the bands of those who have won every game of a week or a month, who tie on cards."""


class LeaderboardKey(NamedTuple):
    variant: str
    kind: LeaderboardKind
    period: str = ""
    bots: bool = False

    @classmethod
    def of_period(cls, variant: str, period: Period, bots: bool = False) -> "LeaderboardKey":
        return cls(variant, period.kind, period.name, bots)

    @classmethod
    def parse(cls, key: str) -> "LeaderboardKey":
        variant, kind, period, who = key.split("/")
        return cls(variant, next(k for k in _BAND_WIDTHS if k == kind), period, who == "bots")

    @property
    def text(self) -> str:
        return f"{self.variant}/{self.kind}/{self.period}/{'bots' if self.bots else 'people'}"

    @property
    def band_width(self) -> int:
        return _BAND_WIDTHS[self.kind]

    def bands_of(self, score: int) -> tuple[int, int | None]:
        """The lowest scores of the band that holds this one, and of its sub-band if it has one."""
        cards, _ = cards_and_time(score)
        is_split = self.kind in ("week", "month") and cards > 0 and cards % DECK_SIZE == 0
        sub_band = score - score % SUB_BAND_WIDTH if is_split else None
        return score - score % self.band_width, sub_band


class Result(NamedTuple):
    """A game that counts for a leaderboard. `day` is set for a daily attempt."""

    race_id: str
    seat: int
    player_id: str
    variant: str
    day: date | None
    foundation: int
    time_ms: int
    flagged: bool


class LeaderboardRow(NamedTuple):
    """A player's place on a leaderboard. A lower score is better.

    A flagged row may have a `stand_in`: what the player earned without their flagged results,
    which is shown only where those are left out.
    """

    board: str
    """The `text` of its leaderboard's key."""
    score: int
    flagged: bool = False
    stand_in: bool = False
    race_id: str | None = None
    seat: int | None = None
    races: int | None = None


def score_of(foundation: int, time_ms: int) -> int:
    return time_ms - foundation * _CARD


def cards_and_time(score: int) -> tuple[int, int]:
    cards, time_ms = divmod(score, _CARD)
    return -cards, time_ms


def results_of(race: Race) -> list[Result]:
    """What a finished race counts for: any daily attempt, and an unaided win on a new deal."""
    return [
        Result(
            race.id,
            seat.number,
            seat.player_id,
            race.variant,
            race.day,
            seat.foundation,
            seat.time_ms,
            seat.flagged,
        )
        for seat in race.seats
        if seat.player_id
        and not race.is_void
        and not seat.struck
        and (race.policy.ranked or (seat.status == "won" and race.sets_records))
    ]


def period_rows(attempts: Iterable[Result], bots: bool) -> list[LeaderboardRow]:
    """One player's rows on the leaderboard of each day, week and month that they played in."""
    by_leaderboard: dict[LeaderboardKey, list[Result]] = defaultdict(list)
    for attempt in attempts:
        for period in periods_of(attempt.day) if attempt.day else ():
            by_leaderboard[LeaderboardKey.of_period(attempt.variant, period, bots)].append(attempt)
    rows = []
    for leaderboard, results in by_leaderboard.items():
        rows.append(_summed(leaderboard, results))
        if rows[-1].flagged and (clean := [result for result in results if not result.flagged]):
            rows.append(_summed(leaderboard, clean)._replace(stand_in=True))
    return rows


def fastest_row(win: Result, bots: bool, *, stand_in: bool = False) -> LeaderboardRow:
    return _single(LeaderboardKey(win.variant, "fastest", bots=bots), win)._replace(
        stand_in=stand_in
    )


def rating_row(variant: str, skill: Skill, race_id: str, bots: bool) -> LeaderboardRow:
    leaderboard = LeaderboardKey(variant, "ratings", bots=bots)
    return LeaderboardRow(leaderboard.text, -skill.rating, race_id=race_id, races=skill.races)


def _single(leaderboard: LeaderboardKey, result: Result) -> LeaderboardRow:
    score = score_of(result.foundation, result.time_ms)
    return LeaderboardRow(
        leaderboard.text, score, result.flagged, race_id=result.race_id, seat=result.seat
    )


def _summed(leaderboard: LeaderboardKey, results: Sequence[Result]) -> LeaderboardRow:
    if leaderboard.kind == "day":
        return _single(leaderboard, results[0])
    score = sum(score_of(result.foundation, result.time_ms) for result in results)
    return LeaderboardRow(leaderboard.text, score, any(result.flagged for result in results))
