"""A deal as the server knows it, secrets included."""

from typing import NamedTuple

from rushdeck.protocol import (
    Difficulty,
)


class Deal(NamedTuple):
    seed: str
    solution: str | None = None
    """A winning line, its moves joined by spaces."""
    difficulty: Difficulty | None = None
