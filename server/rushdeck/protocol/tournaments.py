"""Tournaments: rounds in which every entrant plays the same secret deal once."""

from datetime import datetime
from typing import Annotated, Literal, TypeAlias

from msgspec import UNSET, Meta, Struct, UnsetType

from rushdeck.protocol.fields import Difficulty, PageQuery, VariantId
from rushdeck.protocol.players import Player

MAX_ROUNDS = 50
MAX_ENTRANTS = 10_000

TournamentStatus: TypeAlias = Literal["scheduled", "running", "finished", "cancelled"]
RoundNumber: TypeAlias = Annotated[int, Meta(ge=1, le=MAX_ROUNDS)]
BreakSeconds: TypeAlias = Annotated[int, Meta(ge=0, le=31 * 86_400)]
DroppedRounds: TypeAlias = Annotated[int, Meta(ge=0, lt=MAX_ROUNDS)]
TournamentName: TypeAlias = Annotated[
    str, Meta(description="1 to 60 characters of plain text.", examples=["Friday night"])
]


class NewRound(Struct, kw_only=True):
    """A live round, or with `window_s` one in which each entrant starts their own clock.

    `opens_at` needs a zone, as in `2026-12-25T19:00:00+01:00`. Without it the round opens when
    the organiser says `start`, or `break_s` after the round before. After a round with `qualify`,
    only that many of the leaders go on, ties included.
    """

    opens_at: datetime | None = None
    window_s: Annotated[int, Meta(ge=10, le=31 * 86_400)] | None = None
    time_limit_s: Annotated[int, Meta(ge=10, le=7200)] = 1800
    qualify: Annotated[int, Meta(ge=1, le=MAX_ENTRANTS)] | None = None


NewRounds: TypeAlias = Annotated[list[NewRound], Meta(min_length=1, max_length=MAX_ROUNDS)]


class Repeat(Struct):
    """Each round's `opens_at` comes again at the same local time in `time_zone`."""

    every: Literal["day", "week"]
    time_zone: Annotated[str, Meta(max_length=64, examples=["Europe/Oslo"])]


class NewTournament(Struct, kw_only=True):
    """`drop_worst` leaves out each entrant's worst rounds.

    With `approval`, the organiser admits each entrant. With `club`, an id, only that club's members
    can enter or read it.
    """

    name: TournamentName
    variant: VariantId
    rounds: NewRounds
    break_s: BreakSeconds | None = None
    drop_worst: DroppedRounds = 0
    listed: bool = False
    approval: bool = False
    club: str | None = None
    repeat: Repeat | None = None


class TournamentChange(Struct, kw_only=True):
    """What is left out stays as it is.

    `rounds` replaces those that have not opened, from `first_round` on. If another has opened since
    you looked, `first_round` makes the change fail. `variant`, `drop_worst` and `repeat` are fixed
    once the first round has opened.
    """

    name: TournamentName | UnsetType = UNSET
    variant: VariantId | UnsetType = UNSET
    rounds: Annotated[list[NewRound], Meta(max_length=MAX_ROUNDS)] | UnsetType = UNSET
    first_round: RoundNumber | UnsetType = UNSET
    break_s: BreakSeconds | UnsetType | None = UNSET
    drop_worst: DroppedRounds | UnsetType = UNSET
    listed: bool | UnsetType = UNSET
    approval: bool | UnsetType = UNSET
    repeat: Repeat | UnsetType | None = UNSET


class Round(Struct, kw_only=True):
    """`opens_at` and `closes_at` are null until they are known, and `planned_at` is the time given.

    A live round's clocks start at `starts_at`, after a countdown. A round is `is_open` while a game
    can be begun or joined through `attempt`, and stays `running` until its last game has ended.
    `commitment` comes before play: once the round is next, and at most an hour before a planned
    opening. `seed` and `solution` are null until the round is over.
    """

    round: int
    status: TournamentStatus
    is_open: bool
    planned_at: datetime | None
    opens_at: datetime | None
    starts_at: datetime | None
    closes_at: datetime | None
    window_s: int | None
    time_limit_s: int
    qualify: int | None
    commitment: str | None
    seed: str | None
    solution: list[str] | None
    difficulty: Difficulty | None


class Announcement(Struct):
    text: str
    at: datetime


class NewAnnouncement(Struct):
    text: Annotated[str, Meta(description="1 to 500 characters of plain text.")]


class Commentator(Struct):
    """One who is no longer `active` sees no more boards, and still cannot enter."""

    player: Player
    active: bool


class Entrant(Struct):
    """`status` is `pending`, `entered`, `withdrawn` or `kicked`.

    `out_after` is the round after which they failed to qualify.
    """

    player: Player
    status: str
    out_after: int | None = None


class OwnGame(Struct):
    round: int
    race_id: str
    ended: bool


class TournamentSummary(Struct, kw_only=True):
    """`opens_at` is the first round's, and `entrants` counts those who are `entered`."""

    id: str
    name: str
    variant: str
    organiser: Player
    status: TournamentStatus
    opens_at: datetime | None
    round_count: int
    entrants: int
    club: str | None
    listed: bool
    approval: bool
    repeat: Repeat | None


class Tournament(TournamentSummary, kw_only=True):
    """`entry`, `games` and `can_organise` are the caller's own. `now` is the server's time.

    A tournament that repeats gets its `next` when its first round opens. Once it is over,
    `current` is the edition that is running or coming. `announcements` are newest first.
    """

    rounds: list[Round]
    break_s: int | None
    drop_worst: int
    club_name: str | None
    previous: str | None
    next: str | None
    current: str | None
    pending: int
    announcements: list[Announcement]
    commentators: list[Commentator]
    entry: Entrant | None
    games: list[OwnGame]
    can_organise: bool
    created_at: datetime
    now: datetime


class TournamentQuery(PageQuery, kw_only=True):
    """By default the `listed` ones. `club` gives a club's, and `mine` the caller's own.

    Unfinished ones come soonest first. With `over`, those that have finished come, latest first.
    """

    club: str | None = None
    mine: bool = False
    over: bool = False


class TournamentPage(Struct):
    tournaments: list[TournamentSummary]
    next: str | None


class EntrantQuery(PageQuery, kw_only=True):
    """Only the organiser can list any but those who are `entered`."""

    status: Literal["pending", "entered", "withdrawn", "kicked"] = "entered"


class EntrantPage(Struct):
    """In the order of joining."""

    entrants: list[Entrant]
    next: str | None


class PlayerChoice(Struct):
    """`player` is an id."""

    player: str


class RoundChoice(Struct):
    """With `round`, a request that comes twice cannot act on the round after."""

    round: RoundNumber | None = None


class Strike(Struct):
    """`player` is an id. `struck: false` undoes a strike."""

    player: str
    round: RoundNumber
    struck: bool = True
