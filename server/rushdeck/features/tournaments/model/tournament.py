"""A tournament as the server knows it, secrets included. Times of day are Unix milliseconds."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from rushdeck.features.races.model.seal import SharedDeal
from rushdeck.protocol import ErrorCode, Refusal, TournamentStatus

Phase: TypeAlias = Literal[
    "scheduled",
    "seating",  # A live round's tables are being made.
    "open",
    "closed",  # The window has passed, and its last games go on.
    "ending",  # The organiser has ended it, and its games are being timed out.
    "scoring",
    "finished",
    "cancelled",
]
EntryStatus: TypeAlias = Literal["pending", "entered", "withdrawn", "kicked"]


@dataclass(slots=True, kw_only=True)
class Round:
    number: int
    planned_at: int | None = None
    planned_local: int | None = None
    """The same on the clocks of a repeat's zone. It survives a time that summer time skips."""
    window_s: int | None = None
    time_limit_s: int
    qualify: int | None = None
    phase: Phase = "scheduled"
    opens_at: int | None = None
    starts_at: int | None = None
    closes_at: int | None = None
    ended_at: int | None = None
    """When its last game ended or its window closed, however much later the server noticed."""
    is_stale: bool = False
    """It has finished, and is to be scored again."""
    deal: SharedDeal | None = field(default=None, compare=False)

    @property
    def is_live(self) -> bool:
        return self.window_s is None

    @property
    def duration_ms(self) -> int:
        return (self.window_s or self.time_limit_s) * 1000

    @property
    def is_running(self) -> bool:
        return self.phase not in ("scheduled", "finished", "cancelled")

    @property
    def has_points(self) -> bool:
        """Whether its last game has ended, so that its points are or are being stored."""
        return self.phase in ("scoring", "finished")

    def is_open(self, now: int) -> bool:
        return self.phase in ("seating", "open") and now < (self.closes_at or 0)


@dataclass(slots=True, kw_only=True)
class Tournament:
    id: str
    name: str
    variant: str
    organiser_id: str
    club_id: str | None = None
    status: TournamentStatus = "scheduled"
    break_s: int | None = None
    drop_worst: int = 0
    listed: bool = False
    approval: bool = False
    repeat_days: int | None = None
    time_zone: str | None = None
    first_id: str | None = None
    """The first edition of its series, unless it is that."""
    previous_id: str | None = None
    next_id: str | None = None
    unplayed_editions: int = 0
    """How many in a row before this one had no entrant."""
    created_at: int
    finished_at: int | None = None
    entrants: int = 0
    """How many are `entered`."""
    pending: int = 0
    departed: int = 0
    """How many are `withdrawn` or `kicked`."""
    revision: int = 0
    """Rises when the scores change other than by a move. Scoring that began before starts again."""
    rounds: list[Round] = field(default_factory=list)

    @property
    def size(self) -> int:
        """How many entries scoring and ranking go through."""
        return self.entrants + self.pending + self.departed

    @property
    def is_over(self) -> bool:
        return self.status in ("finished", "cancelled")

    @property
    def running(self) -> Round | None:
        """Rounds run one at a time."""
        return next((round for round in self.rounds if round.is_running), None)

    @property
    def upcoming(self) -> Round | None:
        return next((round for round in self.rounds if round.phase == "scheduled"), None)

    @property
    def opened(self) -> list[Round]:
        return [round for round in self.rounds if round.phase != "scheduled" and round.closes_at]

    @property
    def scored(self) -> list[Round]:
        return [round for round in self.rounds if round.has_points]

    @property
    def to_score(self) -> list[Round]:
        return [round for round in self.rounds if round.phase == "scoring" or round.is_stale]

    @property
    def counted_rounds(self) -> int:
        """How many of an entrant's results are summed."""
        return len(self.rounds) - self.drop_worst

    @property
    def has_cut(self) -> bool:
        return any(round.qualify for round in self.scored)

    @property
    def is_cut_open(self) -> bool:
        """Whether who goes on can still change: the next round follows one with `qualify`."""
        upcoming = self.upcoming
        last = self.rounds[upcoming.number - 2] if upcoming and upcoming.number > 1 else None
        return bool(last and last.has_points and last.qualify)

    def round(self, number: int) -> Round:
        if not 1 <= number <= len(self.rounds):
            raise Refusal(ErrorCode.NOT_FOUND, f"This tournament has no round {number}.")
        return self.rounds[number - 1]

    def rescore(self, round: Round | None = None) -> None:
        """Mark `round`, or else the latest one, to have its points and the totals recomputed."""
        self.revision += 1
        for stale in [round] if round else self.scored[-1:]:
            stale.is_stale = stale.phase == "finished"

    def require_unfinished(self) -> None:
        if self.is_over:
            how = "has finished" if self.status == "finished" else "was cancelled"
            raise Refusal(ErrorCode.TOURNAMENT_OVER, f"This tournament {how}.")


def no_such_tournament() -> Refusal:
    return Refusal(ErrorCode.NOT_FOUND, "There is no tournament with that id.")
