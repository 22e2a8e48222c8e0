"""A player's inbox: what waits for them now. It is state, not history."""

from datetime import datetime
from typing import Literal, TypeAlias

from msgspec import Struct

from rushdeck.protocol.fields import RaceKind, RaceStatus
from rushdeck.protocol.messages import Error
from rushdeck.protocol.players import Player


class InboxRace(Struct, kw_only=True):
    """An unfinished race that the player sits in, or is invited to."""

    race_id: str
    """The race's id."""
    kind: RaceKind
    """How the race was made."""
    variant: str
    """The game's id."""
    status: RaceStatus
    """How far the race has come."""
    starts_at: datetime | None
    """When play begins. Null until the countdown."""
    role: Literal["seated", "invited"]
    """Whether the player has accepted their seat."""
    host: Player | None
    """The race's host, if it has one."""
    title: str | None
    """The race's title, if it has one."""
    invited_by: Player | None
    """Who sent the invitation. Null unless `role` is `invited`."""
    rematch_of: str | None
    """The id of the race that this one follows."""
    players: list[Player]
    """Up to eight others who have accepted."""
    invited: list[Player]
    """Up to eight others who have yet to accept."""
    taken: int
    """The number of seats that are taken or reserved."""
    capacity: int
    """The number of seats in all."""
    time_limit_s: int
    """The time that each seat has to play."""
    listed: bool
    """Whether the race was made for the public list."""
    off_list: bool
    """Whether it is left out of that list while its host is gone."""
    closes_at: datetime | None
    """When the lobby is cancelled unless it starts."""
    ends_at: datetime | None
    """When the time runs out. Null until the countdown."""
    seat: int
    """The player's own seat."""
    ready: bool
    """Whether the player is ready."""
    ended: bool
    """Whether the player's game has ended."""
    hosting: bool
    """Whether the player is the host."""
    tournament_id: str | None = None
    """The race's tournament, if it has one."""


class InboxRound(Struct):
    """A tournament's round that is next or open, and that the player has not played."""

    tournament_id: str
    """The tournament's id."""
    round: int
    """The round's number, from 1."""
    opens_at: datetime | None
    """When the round opens, if that is known."""
    closes_at: datetime | None
    """When the round closes, if that is known."""
    race_id: str | None
    """The player's race, once they have a seat in the round."""
    name: str = ""
    """The tournament's name."""
    is_open: bool = False
    """Whether the round can be played now."""
    is_live: bool = False
    """Whether it starts for all at once."""


class Inbox(Struct):
    """What waits for a player now."""

    races: list[InboxRace]
    """Newest first."""
    rounds: list[InboxRound]
    """Soonest first."""


class InboxChanged(Inbox, tag="inbox"):
    """The whole inbox. It answers `hello`, and comes again whenever the inbox changes."""


InboxMessage: TypeAlias = InboxChanged | Error
