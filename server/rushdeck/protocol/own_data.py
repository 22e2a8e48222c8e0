"""The lines of a player's own export, told apart by `type`."""

from datetime import datetime
from typing import TypeAlias

from msgspec import Struct

from rushdeck.protocol.accounts import Account, TokenInfo
from rushdeck.protocol.clubs import Club
from rushdeck.protocol.players import Player
from rushdeck.protocol.profiles import Profile, RatingPoint
from rushdeck.protocol.races import Race
from rushdeck.protocol.replay import Replay
from rushdeck.protocol.tournaments import Announcement


class LostSeat(Struct):
    """`reason` is as in a race's `departed`."""

    race_id: str
    reason: str


class TournamentPart(Struct):
    """A player's part in a tournament. `entry` is their `status` as an entrant, if they joined."""

    tournament_id: str
    name: str
    organiser: bool = False
    commentator: bool = False
    entry: str | None = None
    points: int = 0
    announcements: list[Announcement] = []


class AccountLine(Struct, tag="account"):
    """The first line."""

    account: Account
    tokens: list[TokenInfo]
    profile: Profile
    blocked: list[Player] = []
    lost_seats: list[LostSeat] = []
    clubs: list[Club] = []
    tournaments: list[TournamentPart] = []
    withdrawn_names: list[str] = []
    seen_at: datetime | None = None


class RatingLine(Struct, tag="rating"):
    variant: str
    point: RatingPoint


class RaceLine(Struct, tag="race"):
    """`replay` is null for a race that has not finished."""

    race: Race
    replay: Replay | None


OwnLine: TypeAlias = AccountLine | RatingLine | RaceLine
