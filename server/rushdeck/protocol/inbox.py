"""A player's inbox: what waits for them now. It is state, not history."""

from datetime import datetime
from typing import Literal, TypeAlias

from msgspec import Struct

from rushdeck.protocol.fields import RaceKind, RaceStatus
from rushdeck.protocol.messages import Error
from rushdeck.protocol.players import Player


class InboxRace(Struct, kw_only=True):
    """An unfinished race that the player sits in, or is invited to.

    `seat`, `ready`, `ended` and `hosting` are the player's own. `players` has up to eight others
    who have accepted, and `invited` up to eight who have yet to. `taken` counts all the seats that
    are taken or reserved. `invited_by` is null unless `role` is `invited`.
    """

    race_id: str
    kind: RaceKind
    variant: str
    status: RaceStatus
    starts_at: datetime | None
    role: Literal["seated", "invited"]
    host: Player | None
    title: str | None
    invited_by: Player | None
    rematch_of: str | None
    players: list[Player]
    invited: list[Player]
    taken: int
    capacity: int
    time_limit_s: int
    listed: bool
    off_list: bool
    closes_at: datetime | None
    ends_at: datetime | None
    seat: int
    ready: bool
    ended: bool
    hosting: bool
    tournament_id: str | None = None


class InboxRound(Struct):
    """A tournament's round that is next or open, and that the player has not played.

    `race_id` is set once they have a seat in it. `is_live` says that it starts for all at once.
    """

    tournament_id: str
    round: int
    opens_at: datetime | None
    closes_at: datetime | None
    race_id: str | None
    name: str = ""
    is_open: bool = False
    is_live: bool = False


class Inbox(Struct):
    """`races` are newest first. `rounds` are soonest first."""

    races: list[InboxRace]
    rounds: list[InboxRound]


class InboxChanged(Inbox, tag="inbox"):
    """The whole inbox. It answers `hello`, and comes again whenever the inbox changes."""


InboxMessage: TypeAlias = InboxChanged | Error
