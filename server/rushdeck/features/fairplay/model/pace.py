"""Detecting a pace that no person could keep up."""

from collections.abc import Sequence

from rushdeck.protocol import Event

FEWEST_CARD_MOVES = 20
FASTEST_CARD_MOVE_MS = 333


def is_inhuman(log: Sequence[Event], time_ms: int) -> bool:
    """Whether a result reached at `time_ms` took too many card moves for that time.

    The average runs from the start, so moves that a bad connection delivers in a bunch are safe.
    """
    return could_be_inhuman(len(counted_moves(log, time_ms)), time_ms)


def counted_moves(log: Sequence[Event], time_ms: int) -> list[int]:
    """The `n` of each move that counts.

    Draws do not, since a held key repeats, nor does the closing run to the foundations, which a
    client plays in one go.
    """
    moves = [event for event in log if event.at_ms <= time_ms and ">" in event.move]
    while moves and moves[-1].move.endswith(">f"):
        moves.pop()
    return [event.n for event in moves]


def could_be_inhuman(moves: int, time_ms: int) -> bool:
    """A cheap first test: given a seat's `n`, it clears most games without reading the log."""
    return moves >= FEWEST_CARD_MOVES and 0 < time_ms < moves * FASTEST_CARD_MOVE_MS
