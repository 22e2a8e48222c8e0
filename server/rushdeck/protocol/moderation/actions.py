"""What a moderator does, and the audit log that records it."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct

from rushdeck.protocol.fields import SeatNumber
from rushdeck.protocol.moderation.reports import Reason
from rushdeck.protocol.players import Name, Player


class NewStrike(Struct):
    race_id: str
    """The race's id."""
    seat: SeatNumber
    """The seat's number."""
    reason: Reason
    """Why, for the audit log."""


class NewBan(Struct):
    player: str
    """The player's id."""
    reason: Reason
    """Why. The player is shown it."""
    duration_s: Annotated[int, Meta(ge=1, le=3650 * 86_400)] | None = None
    """Without it, the ban never ends."""


class NewName(Struct):
    player: str
    """The player's id."""
    name: Name
    """Any name that is free."""
    reason: Reason
    """Why, for the audit log."""


class Action(Struct, kw_only=True):
    """An entry of the audit log. Its reason and names go when its player deletes their account."""

    id: int
    """The entry's number."""
    at: datetime
    """When it was done."""
    action: Annotated[str, Meta(examples=["strike", "unstrike", "ban", "unban", "rename"])]
    """What was done. More values may come."""
    source: str
    """`console`, `shell`, or `server` for a ban that ran out."""
    moderator: Player | None = None
    """Who did it, if the source is the console."""
    player: Player | None = None
    """To whom."""
    race_id: str | None = None
    """The race of a result or a replay."""
    seat: int | None = None
    """The seat of a result."""
    reason: str | None = None
    """Why, or for a service key the service's name."""
    old_name: str | None = None
    """The name before a rename."""
    new_name: str | None = None
    """The name after it."""
    ends_at: datetime | None = None
    """When a ban ends, unless it never does."""


class ActionPage(Struct):
    actions: list[Action]
    """Newest first."""
    next: str | None
    """The `cursor` of the next page, or null on the last."""
