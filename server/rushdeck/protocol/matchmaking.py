"""Asking the server for rivals."""

from typing import Annotated

from msgspec import Meta, Struct

from rushdeck.protocol.fields import VariantId


class MatchRequest(Struct):
    """Only a race of two is rated.

    With `only_new`, a caller who is in any other match than this very search is refused.
    """

    variant: VariantId
    seats: Annotated[int, Meta(ge=2, le=100)] = 2
    only_new: bool = False
