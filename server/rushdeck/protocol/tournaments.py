"""Tournaments: rounds in which every entrant plays the same secret deal once."""

from datetime import datetime
from typing import Annotated, Literal, TypeAlias

from msgspec import UNSET, Meta, Struct, UnsetType

from rushdeck.protocol.fields import Difficulty, IdempotencyKey, PageQuery, VariantId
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
    """A live round, or with `window_s` one in which each entrant starts their own clock."""

    opens_at: datetime | None = None
    """A time with a zone, as in `2026-12-25T19:00:00+01:00`. Without it the round opens when the
    organiser says `start`, or `break_s` after the round before."""
    window_s: Annotated[int, Meta(ge=10, le=31 * 86_400)] | None = None
    """How long a window round stays open."""
    time_limit_s: Annotated[int, Meta(ge=10, le=7200)] = 1800
    """The time that each seat has to play."""
    qualify: Annotated[int, Meta(ge=1, le=MAX_ENTRANTS)] | None = None
    """Only this many of the leaders go on after the round, ties included."""


NewRounds: TypeAlias = Annotated[list[NewRound], Meta(min_length=1, max_length=MAX_ROUNDS)]


class Repeat(Struct):
    """Each round's `opens_at` comes again at the same local time."""

    every: Literal["day", "week"]
    """How often the tournament is held."""
    time_zone: Annotated[str, Meta(max_length=64, examples=["Europe/Oslo"])]
    """The IANA name of the zone whose local time is kept."""


class NewTournament(Struct, kw_only=True):
    """A tournament's settings."""

    name: TournamentName
    """The tournament's name."""
    variant: VariantId
    """The game's id."""
    rounds: NewRounds
    """The rounds, in order."""
    break_s: BreakSeconds | None = None
    """The pause before a round that has no `opens_at`. Without it, that waits for `start`."""
    drop_worst: DroppedRounds = 0
    """How many of each entrant's worst rounds are left out."""
    listed: bool = False
    """True puts the tournament in the public list."""
    approval: bool = False
    """True makes each entrant wait until the organiser admits them."""
    club: str | None = None
    """A club's id. Only its members can then enter or read the tournament."""
    repeat: Repeat | None = None
    """Holds the tournament again every day or week."""
    idempotency_key: IdempotencyKey | None = None
    """Random text. A repeat with the same key gets the tournament that the first request made."""


class TournamentChange(Struct, kw_only=True):
    """What is left out stays as it is.

    `variant`, `drop_worst` and `repeat` are fixed once the first round has opened.
    """

    name: TournamentName | UnsetType = UNSET
    """The tournament's name."""
    variant: VariantId | UnsetType = UNSET
    """The game's id."""
    rounds: Annotated[list[NewRound], Meta(max_length=MAX_ROUNDS)] | UnsetType = UNSET
    """Replaces the rounds that have not opened."""
    first_round: RoundNumber | UnsetType = UNSET
    """The number of the first of `rounds`. The change fails if that has since opened."""
    break_s: BreakSeconds | UnsetType | None = UNSET
    """The pause before a round that has no `opens_at`. With null, that waits for `start`."""
    drop_worst: DroppedRounds | UnsetType = UNSET
    """How many of each entrant's worst rounds are left out."""
    listed: bool | UnsetType = UNSET
    """True puts the tournament in the public list."""
    approval: bool | UnsetType = UNSET
    """True makes each entrant wait until the organiser admits them."""
    repeat: Repeat | UnsetType | None = UNSET
    """Holds the tournament again every day or week. Null stops that."""


class Round(Struct, kw_only=True):
    """One deal of a tournament."""

    round: int
    """The round's number, from 1."""
    status: TournamentStatus
    """A round stays `running` until its last game has ended."""
    is_open: bool
    """Whether a game can be begun or joined through `attempt`."""
    planned_at: datetime | None
    """The time that the organiser gave, if any."""
    opens_at: datetime | None
    """When the round opens. Null until that is known."""
    starts_at: datetime | None
    """When a live round's clocks start, after a countdown."""
    closes_at: datetime | None
    """When the round closes. Null until that is known."""
    window_s: int | None
    """How long a window round stays open. Null for a live round."""
    time_limit_s: int
    """The time that each seat has to play."""
    qualify: int | None
    """Only this many of the leaders go on after the round, ties included."""
    commitment: str | None
    """A hash of the deal. It comes before play: once the round is next, and at most an hour
    before a planned opening."""
    seed: str | None
    """The deal's seed. Null until the round is over."""
    solution: list[str] | None
    """Moves that win the deal. Null until the round is over."""
    difficulty: Difficulty | None
    """How hard the solver found the deal, once there is one."""


class Announcement(Struct):
    text: str
    """Plain text."""
    at: datetime
    """When it was posted."""


class NewAnnouncement(Struct):
    text: Annotated[str, Meta(description="1 to 500 characters of plain text.")]
    """The line to post."""


class Commentator(Struct):
    """A player who may see every board, and can never enter."""

    player: Player
    """The commentator."""
    active: bool
    """One who is no longer active sees no more boards, and still cannot enter."""


class Entrant(Struct):
    """A player who has asked to take part."""

    player: Player
    """The entrant."""
    status: str
    """`pending`, `entered`, `withdrawn` or `kicked`."""
    out_after: int | None = None
    """The round after which they failed to qualify."""


class OwnGame(Struct):
    round: int
    """The round's number, from 1."""
    race_id: str
    """The race's id."""
    ended: bool
    """Whether the caller's game has ended."""


class TournamentSummary(Struct, kw_only=True):
    """A tournament, without its rounds."""

    id: str
    """The tournament's id. For one that is not listed, it is the invitation."""
    name: str
    """The tournament's name."""
    variant: str
    """The game's id."""
    organiser: Player
    """Who made it."""
    status: TournamentStatus
    """How far the tournament has come."""
    opens_at: datetime | None
    """When the first round opens, if that is known."""
    round_count: int
    """The number of rounds."""
    entrants: int
    """The number of entrants who are `entered`."""
    club: str | None
    """The id of its club, if it has one."""
    listed: bool
    """Whether it is in the public list."""
    approval: bool
    """Whether the organiser admits each entrant."""
    repeat: Repeat | None
    """How it repeats, if it does."""


class Tournament(TournamentSummary, kw_only=True):
    """A tournament with its rounds, as the caller sees it."""

    rounds: list[Round]
    """The rounds, in order."""
    break_s: int | None
    """The pause before a round that has no planned time. With null, that waits for `start`."""
    drop_worst: int
    """How many of each entrant's worst rounds are left out."""
    club_name: str | None
    """The name of its club, if it has one."""
    previous: str | None
    """The id of the edition before, in a tournament that repeats."""
    next: str | None
    """The id of the edition after. It is set when the first round opens."""
    current: str | None
    """Once this edition is over, the id of the one that is running or coming."""
    pending: int
    """The number of entrants who wait for approval."""
    announcements: list[Announcement]
    """Newest first."""
    commentators: list[Commentator]
    """Who may see every board, or once could."""
    entry: Entrant | None
    """The caller's own, if they have joined."""
    games: list[OwnGame]
    """The caller's own games."""
    can_organise: bool
    """Whether the caller may run the tournament."""
    created_at: datetime
    """When the tournament was made."""
    now: datetime
    """The server's time."""


class TournamentQuery(PageQuery, kw_only=True):
    """By default the `listed` ones that are unfinished, soonest first."""

    club: str | None = None
    """A club's id, to give that club's."""
    mine: bool = False
    """True gives the caller's own."""
    over: bool = False
    """True gives those that have finished, latest first."""


class TournamentPage(Struct):
    tournaments: list[TournamentSummary]
    """Soonest first, or with `over` latest first."""
    next: str | None
    """The `cursor` of the following page, or null on the last."""


class EntrantQuery(PageQuery, kw_only=True):
    status: Literal["pending", "entered", "withdrawn", "kicked"] = "entered"
    """Only the organiser can list any but those who are `entered`."""


class EntrantPage(Struct):
    """A page of a tournament's entrants."""

    entrants: list[Entrant]
    """In the order of joining."""
    next: str | None
    """The `cursor` of the following page, or null on the last."""


class PlayerChoice(Struct):
    """The player to act on."""

    player: str
    """The player's id."""


class RoundChoice(Struct):
    """The round to act on."""

    round: RoundNumber | None = None
    """With it, a request that comes twice cannot act on the round after."""


class Strike(Struct):
    """A result to leave out of a round's scoring."""

    player: str
    """The entrant's id."""
    round: RoundNumber
    """The round's number, from 1."""
    struck: bool = True
    """False undoes a strike."""
