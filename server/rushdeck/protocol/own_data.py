"""The lines of a player's own export, told apart by `type`."""

from datetime import datetime
from typing import TypeAlias

from msgspec import Struct

from rushdeck.protocol.accounts import Account, TokenInfo
from rushdeck.protocol.analysis import Evidence
from rushdeck.protocol.clubs import Club
from rushdeck.protocol.moderation.actions import Action
from rushdeck.protocol.moderation.reports import OwnReport
from rushdeck.protocol.players import Player
from rushdeck.protocol.profiles import Profile, RatingPoint
from rushdeck.protocol.races import Race
from rushdeck.protocol.replay import Replay
from rushdeck.protocol.tournaments import Announcement


class LostSeat(Struct):
    """A seat that the player had, and lost."""

    race_id: str
    """The race's id."""
    reason: str
    """As in a race's `departed`."""


class TournamentPart(Struct):
    """A player's part in a tournament."""

    tournament_id: str
    """The tournament's id."""
    name: str
    """The tournament's name."""
    organiser: bool = False
    """Whether the player organised it."""
    commentator: bool = False
    """Whether the player was made a commentator."""
    entry: str | None = None
    """Their `status` as an entrant, if they joined."""
    points: int = 0
    """Their points in all."""
    announcements: list[Announcement] = []
    """Those that the player posted."""


class AttemptOrigin(Struct):
    """An attempt for which the server still holds a keyed hash of the player's address."""

    race_id: str
    """The race's id."""
    at: datetime
    """When the attempt was begun."""
    has_device: bool
    """Whether it holds one of a device id too."""


class AccountLine(Struct, tag="account"):
    """The first line."""

    account: Account
    """The account and its settings."""
    tokens: list[TokenInfo]
    """The player's tokens, without their secrets."""
    profile: Profile
    """What anybody may know about the player."""
    blocked: list[Player] = []
    """The players whom they have blocked."""
    lost_seats: list[LostSeat] = []
    """The seats that they had, and lost."""
    clubs: list[Club] = []
    """The clubs that they belong to."""
    tournaments: list[TournamentPart] = []
    """The tournaments that they had a part in."""
    withdrawn_names: list[str] = []
    """Names that the operator took from them."""
    seen_at: datetime | None = None
    """When the player was last seen, if that was recorded."""
    reports: list[OwnReport] = []
    """The reports that they made, newest first."""
    actions: list[Action] = []
    """What moderators and the operator did to them, newest first. No moderator is named."""
    origins: list[AttemptOrigin] = []
    """The attempts whose origin is still kept."""
    evidence: list[Evidence] = []
    """The latest 200 entries about their games on unsealed deals."""


class RatingLine(Struct, tag="rating"):
    variant: str
    """The game's id."""
    point: RatingPoint
    """One change of the rating."""


class RaceLine(Struct, tag="race"):
    """One of the player's races."""

    race: Race
    """The race as it stands."""
    replay: Replay | None
    """Null for a race that has not finished."""


OwnLine: TypeAlias = AccountLine | RatingLine | RaceLine
