"""A seat's committed events, with checkpoints for finding the game after any of them."""

from array import array

from rushdeck.features.live.model.checkpoint import can_be_stored
from rushdeck.features.races.model.game import Game, fold
from rushdeck.protocol import Event

CHECKPOINT_EVERY = 64
"""Bounds the work of answering a resent move, however long the log."""
STORE_EVERY = 32
"""About how many events are played through to resume a game."""


class History:
    """The events after `start`, which is the deal or a stored checkpoint."""

    __slots__ = ("_checkpoints", "_moves", "_storable_n", "_times_ms", "_to_store", "game")

    def __init__(self, start: Game) -> None:
        self.game = start
        self._checkpoints = [start]
        self._moves: list[str] = []
        self._times_ms = array("I")
        self._storable_n = start.n + STORE_EVERY
        self._to_store: Game | None = None

    @property
    def start_n(self) -> int:
        return self._checkpoints[0].n

    def append(self, move: str, game: Game) -> None:
        """Add the next event, given the game that it led to."""
        self.game = game
        self._moves.append(move)
        self._times_ms.append(game.at_ms)
        if len(self._moves) % CHECKPOINT_EVERY == 0:
            self._checkpoints.append(game)
        if game.n >= self._storable_n and can_be_stored(game):
            self._to_store = game

    def take_checkpoint(self) -> Game | None:
        """A game to store, if play has gone far enough since the last and has not ended."""
        game, self._to_store = self._to_store, None
        if game is None or self.game.status != "playing":
            return None
        self._storable_n = game.n + STORE_EVERY
        return game

    def holds(self, n: int, move: str) -> bool:
        return self.start_n < n <= self.game.n and self._moves[n - self.start_n - 1] == move

    def game_after(self, n: int) -> Game:
        first = self.start_n
        nearest = self._checkpoints[(n - first) // CHECKPOINT_EVERY]
        indexes = range(nearest.n - first, n - first)
        events = (Event(first + i + 1, self._times_ms[i], self._moves[i]) for i in indexes)
        return fold(nearest, events)
