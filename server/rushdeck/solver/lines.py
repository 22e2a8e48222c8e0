"""From the search's nodes back to moves that the rules accept."""

from collections.abc import Iterable, Iterator

from rushdeck.rules import Move, Position, Variant, play
from rushdeck.rules.moves import DRAW, REDEAL, TRANSFERS, WASTE
from rushdeck.solver.search import STOCK_MOVE, Node


def moves_to(variant: Variant, node: Node) -> list[Move]:
    steps: list[list[Move]] = []
    while True:
        _, _, _, before, source, target, size = node
        if before is None or size == 0:
            return [move for step in reversed(steps) for move in step]
        if source == STOCK_MOVE:
            steps.append([DRAW if before[1].cards else REDEAL])
        elif size == 1 or variant.moves_runs:
            steps.append([TRANSFERS[source, target, size]])
        else:
            piles = enumerate(before[0][:WASTE])
            gaps = [number for number, pile in piles if not pile.size and number != target]
            steps.append(list(_one_by_one(source, target, size, gaps)))
        node = before


def _one_by_one(source: int, target: int, size: int, gaps: list[int]) -> Iterator[Move]:
    """Shift a run a card at a time, parking its upper part in empty piles on the way."""
    if size == 1:
        yield TRANSFERS[source, target, 1]
        return
    parking, *others = gaps
    parked = max(1, size - (1 << len(others)))
    yield from _one_by_one(source, parking, parked, others)
    yield from _one_by_one(source, target, size - parked, others)
    yield from _one_by_one(parking, target, parked, others)


def check_win(position: Position, moves: Iterable[Move]) -> None:
    """Replay a line with `rules.play`, which the search does not use. Raises unless it wins."""
    for move in moves:
        position = play(position, move)
    if not position.is_won:
        raise RuntimeError(f"The solver's line places only {position.placed} cards.")
