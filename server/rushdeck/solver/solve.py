"""Finding a win with every card known: sweeps through the stock, each wider than the last."""

import gc
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from math import ceil, inf
from random import Random
from typing import Literal, NamedTuple

from rushdeck.rules import Move, Position
from rushdeck.solver.lines import check_win, moves_to
from rushdeck.solver.search import Search
from rushdeck.solver.weights import Weights, solving_weights

MAX_WIDTH = 2048
"""Positions for each point in the stock. This bounds memory, however long the search."""

ENDGAME_FACTOR = 8
"""With the stock gone, most of the moves are still to be found, in a single queue."""

_FIRST_WIDTH = 4
_TIMED_GROWTH = 1.25
"""Several narrow sweeps find as many wins as one wide one, and the deadline wastes less of them."""
_WEIGHT_NOISE = 0.2


class Verdict(NamedTuple):
    result: Literal["won", "unwinnable", "unknown"]
    moves: list[Move]
    """A winning line that the rules have accepted, or empty."""
    positions: int
    """How many were looked at."""


def never() -> bool:
    return False


def widening(growth: float = 2) -> Iterator[int]:
    """An endless series of growing widths, for a search that a deadline or a budget stops."""
    width = _FIRST_WIDTH
    while True:
        yield width
        width = min(ceil(growth * width), MAX_WIDTH)


def solve_within(position: Position, seconds: float, clock: Callable[[], float]) -> Verdict:
    """Search for a win for at most `seconds` on `clock`."""
    deadline = clock() + seconds
    return solve(position, widening(_TIMED_GROWTH), stop=lambda: clock() >= deadline)


def solve(
    position: Position,
    widths: Iterable[int],
    *,
    stop: Callable[[], bool] = never,
    max_positions: float = inf,
    weights: Weights | None = None,
) -> Verdict:
    """Sweep once at each width, until there is an answer or `stop` says so. Undo is not used.

    No sweep after the first is begun if it is likely to go beyond `max_positions`.
    Without `stop`, the same arguments give the same verdict on any machine.
    """
    weights = weights or solving_weights(position.variant)
    positions = 0
    for number, width in enumerate(widths):
        # A sweep that failed tends to fail again at the same spot, so perturb the weights.
        sweep_weights = weights.perturbed(Random(number), _WEIGHT_NOISE) if number else weights
        with _gc_paused():
            verdict = _sweep(position, Search(position.variant, sweep_weights), width, stop)
        positions += verdict.positions
        spent = positions + 2 * verdict.positions > max_positions
        if verdict.result != "unknown" or spent or stop():
            return verdict._replace(positions=positions)
    return Verdict("unknown", [], positions)


@contextmanager
def _gc_paused() -> Iterator[None]:
    """Disable garbage collection. A sweep's piles all live until it ends, so it would free none."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _sweep(position: Position, search: Search, width: int, stop: Callable[[], bool]) -> Verdict:
    queues = search.begin(position)
    positions = 0
    incomplete = False
    while queues:
        stage = min(queues)
        allowed = width * ENDGAME_FACTOR if stage == search.last_stage else width
        explored = search.explore(queues.pop(stage), allowed, queues, stop)
        positions += explored.positions
        if explored.outcome == "won" and explored.best:
            moves = moves_to(position.variant, explored.best)
            check_win(position, moves)
            return Verdict("won", moves, positions)
        if stop():
            return Verdict("unknown", [], positions)
        incomplete = incomplete or explored.outcome == "cut_short"
    return Verdict("unknown" if incomplete else "unwinnable", [], positions)
