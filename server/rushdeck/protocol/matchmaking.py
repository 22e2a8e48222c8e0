"""Asking the server for rivals."""

from typing import Annotated

from msgspec import Meta, Struct

from rushdeck.protocol.fields import VariantId


class MatchRequest(Struct):
    """A request to be matched with rivals."""

    variant: VariantId
    """The game's id."""
    seats: Annotated[int, Meta(ge=2, le=100)] = 2
    """The size of the race. Only a race of two is rated."""
    only_new: bool = False
    """True refuses a caller who is in any other match than this very search."""
