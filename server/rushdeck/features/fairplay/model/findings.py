"""A signal as it is stored, and who may see it."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from msgspec import Struct

MAX_MOVES = 200


class Code(StrEnum):
    PACE = "pace"
    EVEN_PACE = "even_pace"
    QUICK_REACTIONS = "quick_reactions"
    SOLVER_LINE = "solver_line"
    COPIED_LINE = "copied_line"
    SAME_BROWSER = "same_browser"
    SAME_NETWORK = "same_network"


class Finding(Struct, omit_defaults=True):
    """Its message may be read while the deal is sealed, so it names no card, pile or move."""

    code: str
    message: str
    moves: list[int] = []
    other_seat_id: int | None = None

    def __post_init__(self) -> None:
        self.moves = self.moves[:MAX_MOVES]


class Examination(NamedTuple):
    findings: Sequence[Finding]
    hashes: Sequence[int]
    """The fingerprint by which a later copy will find the game."""
    copies: Mapping[int, Finding]
    """About other games, by seat id: a source may end after its copy has been examined."""


def is_for_organisers(code: str) -> bool:
    """Anybody can organise a tournament, so they do not learn who shares a network."""
    return code != Code.SAME_NETWORK
