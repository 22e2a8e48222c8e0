"""Players' reports of a result or a name."""

from datetime import datetime
from typing import Annotated, TypeAlias

from msgspec import Meta, Struct

from rushdeck.protocol.fields import PageQuery
from rushdeck.protocol.players import Player

Reason: TypeAlias = Annotated[str, Meta(description="1 to 500 characters, kept as one line.")]


class NewReport(Struct, kw_only=True):
    """Report a player's result, or their name."""

    player: str
    """The player's id."""
    race_id: str | None = None
    """The finished race whose result is meant. Without it, the report is about their name."""
    reason: Reason
    """What is wrong. Only moderators read it."""


class OwnReport(Struct):
    """A report as its author sees it."""

    id: int
    """The report's number."""
    player: Player
    """Whom it is about."""
    race_id: str | None
    """Null for a report of their name."""
    reason: str
    """What the author wrote."""
    created_at: datetime
    """When it was made."""


class ReportReason(Struct):
    """One player's part of a merged report."""

    reporter: Player
    """Who made it."""
    reason: str
    """What they wrote."""
    at: datetime
    """When they did."""


class Report(Struct):
    """All the open reports of one result, or of one name."""

    id: int
    """The number of the first."""
    player: Player
    """Whom they are about."""
    race_id: str | None
    """The race of a reported result."""
    seat: int | None
    """The seat of a reported result."""
    name: str | None
    """A reported name, which the player may since have changed."""
    count: int
    """How many players have reported it."""
    reasons: list[ReportReason]
    """The first 10 of them."""


class ReportPage(Struct):
    reports: list[Report]
    """Oldest first."""
    next: str | None
    """The `cursor` of the next page, or null on the last."""


class SubjectQuery(PageQuery, kw_only=True):
    player: str | None = None
    """Only what is about the player with this id."""
    race_id: str | None = None
    """Only what is about this race."""
