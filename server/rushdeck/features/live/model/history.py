"""A seat's committed events, with checkpoints for finding the game after any of them."""

from array import array

from rushdeck.features.races.model.game import Game, fold
from rushdeck.protocol import Event

CHECKPOINT_EVERY = 64
"""Bounds the work of answering a resent move, however long the log."""


class History:
    __slots__ = ("_checkpoints", "_moves", "_times_ms", "game")

    def __init__(self, opening: Game) -> None:
        self.game = opening
        self._checkpoints = [opening]
        self._moves: list[str] = []
        self._times_ms = array("I")

    def append(self, move: str, game: Game) -> None:
        """Add the next event, given the game that it led to."""
        self.game = game
        self._moves.append(move)
        self._times_ms.append(game.at_ms)
        if game.n % CHECKPOINT_EVERY == 0:
            self._checkpoints.append(game)

    def holds(self, n: int, move: str) -> bool:
        return 1 <= n <= self.game.n and self._moves[n - 1] == move

    def game_after(self, n: int) -> Game:
        start = self._checkpoints[n // CHECKPOINT_EVERY]
        events = (Event(i + 1, self._times_ms[i], self._moves[i]) for i in range(start.n, n))
        return fold(start, events)
