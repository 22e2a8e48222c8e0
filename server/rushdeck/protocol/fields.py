"""Field types that several messages share, with their bounds."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

MAX_EVENTS = 5000
"""A seat's game ends with this event."""

Difficulty: TypeAlias = Literal["easy", "medium", "hard"]
Strength: TypeAlias = Literal["easy", "medium", "hard"]
RaceKind: TypeAlias = Literal["custom", "daily", "match"]
RaceStatus: TypeAlias = Literal["waiting", "running", "finished", "cancelled"]
SeatKind: TypeAlias = Literal["player", "bot", "ghost"]
SeatStatus: TypeAlias = Literal["waiting", "playing", "won", "lost", "resigned", "timed_out"]

TokenScope: TypeAlias = Literal["full", "read"]
Inviters: TypeAlias = Literal["anybody", "rivals"]

SeatCount: TypeAlias = Annotated[int, Meta(ge=1, le=100)]
SeatNumber: TypeAlias = Annotated[int, Meta(ge=0, le=99)]
MoveNumber: TypeAlias = Annotated[
    int, Meta(ge=1, le=2**31 - 1, description="The number this move will have in the seat's log.")
]
MoveText: TypeAlias = Annotated[str, Meta(examples=["d", "w>f", "t3>t7x4"])]
VariantId: TypeAlias = Annotated[str, Meta(examples=["double-gold-rush", "thieves-rush"])]
IdempotencyKey: TypeAlias = Annotated[str, Meta(min_length=16, max_length=100)]


class PageQuery(Struct, kw_only=True):
    limit: Annotated[int, Meta(ge=1, le=200)] = 50
    """The most entries to give."""
    cursor: str | None = None
    """The `next` of the page before."""
