"""The fold from a seed and a seat's events to its game.

Live play, resuming, replays and verification all go through `Game.after`.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from rushdeck.protocol import MAX_EVENTS, Event, SeatStatus
from rushdeck.rules import (
    DECK_SIZE,
    VARIANTS,
    IllegalMove,
    Move,
    Position,
    deal,
    has_legal_move,
    parse_move,
    play,
)

RESIGN = "resign"
TIMEOUT = "timeout"
ENDINGS: dict[str, SeatStatus] = {RESIGN: "resigned", TIMEOUT: "timed_out"}
"""The events that are not moves, and the status that each leaves."""


class Game(NamedTuple):
    """One seat's game after `n` events."""

    position: Position
    n: int = 0
    at_ms: int = 0
    status: SeatStatus = "playing"
    foundation: int = 0
    first_had_ms: tuple[int, ...] = (0,)
    """For each number of cards placed, when the seat first had that many. Undo leaves it be."""

    @property
    def time_ms(self) -> int:
        return self.first_had_ms[self.foundation]

    def after(self, event: Event) -> Game:
        """Raises MalformedMove or IllegalMove for an event that cannot follow this game."""
        if self.status != "playing":
            raise IllegalMove("The game is over.")
        if event.move in ENDINGS:
            return self._replace(n=self.n + 1, at_ms=event.at_ms, status=ENDINGS[event.move])
        return self.after_move(parse_move(event.move), event.at_ms)

    def after_move(self, move: Move, at_ms: int) -> Game:
        position, n = play(self.position, move), self.n + 1
        foundation, first_had_ms = position.placed, self.first_had_ms
        if foundation == len(first_had_ms):
            first_had_ms += (at_ms,)
        status: SeatStatus = "playing"
        if foundation == DECK_SIZE:
            status = "won"
        elif not has_legal_move(position):
            status = "lost"
        elif n == MAX_EVENTS:
            status = "timed_out"
        return Game(position, n, at_ms, status, foundation, first_had_ms)


@lru_cache(maxsize=256)  # Every seat of a race asks for the same deal at the same moment.
def opening(variant_id: str, seed: str) -> Game:
    return Game(deal(VARIANTS[variant_id], seed))


def fold(game: Game, events: Iterable[Event]) -> Game:
    for event in events:
        game = game.after(event)
    return game
