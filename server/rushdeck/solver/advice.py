"""What every board is told: that it is a dead end, or how to finish it.

Both run for each board that is sent, so both leave at once while there is a stock, and both
searches are bounded. When a bound is reached the answer is "no advice", never a guess.
"""

from rushdeck.rules import Card, Move, Position, legal_moves, play
from rushdeck.rules.cards import RANK_OF, SUIT_OF
from rushdeck.rules.moves import FOUNDATION, TRANSFERS, WASTE

MAX_SHUFFLES_TRIED = 300
MAX_PLACEMENTS_TRIED = 1000


def is_stuck(position: Position) -> bool:
    """Whether no line will ever draw, turn up, take from the waste or place another card."""
    if position.stock or position.can_redeal or position.is_won:
        return False
    seen = {_as_seen(position)}
    frontier = [position]
    tried = 0
    for current in frontier:
        moves = legal_moves(current)
        tried += len(moves)
        if tried > MAX_SHUFFLES_TRIED or any(_is_progress(current, move) for move in moves):
            return False
        for move in moves:
            after = play(current, move)
            if (key := _as_seen(after)) not in seen:
                seen.add(key)
                frontier.append(after)
    return True


def _as_seen(position: Position) -> tuple[tuple[bool, tuple[Card, ...]], ...]:
    return tuple(sorted([(not down, up) for down, up in position.tableau]))


def _is_progress(position: Position, move: Move) -> bool:
    if move.source == WASTE or move.target == FOUNDATION:
        return True
    down, up = position.tableau[move.source]
    return bool(down) and move.size == len(up)


def finishing_moves(position: Position) -> list[Move] | None:
    """The moves that win by placing cards only, if no card is hidden and there are such."""
    if position.stock or position.is_won:
        return None
    for down, _ in position.tableau:
        if down:
            return None
    return _Finish(position).search()


class _Finish:
    """A search, because placing whatever fits can lose: a card may take its twin's turn.

    The only real choice is which of two twins goes first, so that is all it branches on.
    """

    def __init__(self, position: Position) -> None:
        # The waste comes last, so that WASTE (-1) indexes it.
        self._piles = [*(up for _, up in position.tableau), position.waste]
        self._sources = (WASTE, *range(len(position.tableau)))
        self._start = position
        self._tries_left = MAX_PLACEMENTS_TRIED

    def search(self) -> list[Move] | None:
        sizes = [len(pile) for pile in self._piles]
        return self._place(sizes, list(self._start.foundations), frozenset())

    def _place(
        self, sizes: list[int], heights: list[int], second: frozenset[tuple[int, int]]
    ) -> list[Move] | None:
        """`second` holds the cards, by source and depth, that wait for their twin."""
        line: list[Move] = []
        while self._tries_left > 0 and (found := self._next(sizes, heights, second)):
            self._tries_left -= 1
            source, slot, takes_twins_turn = found
            before = (sizes[:], heights[:]) if takes_twins_turn else None
            sizes[source] -= 1
            heights[slot] += 1
            move = TRANSFERS[source, FOUNDATION, 1]
            if before is None:
                line.append(move)
            elif (rest := self._place(sizes, heights, second)) is not None:
                return [*line, move, *rest]
            else:
                sizes, heights = before
                second |= {(source, sizes[source])}
        return None if any(sizes) else line

    def _next(
        self, sizes: list[int], heights: list[int], second: frozenset[tuple[int, int]]
    ) -> tuple[int, int, bool] | None:
        """A card that fits, for preference one that leaves its twin no worse off."""
        contested = None
        for source in self._sources:
            if not sizes[source]:
                continue
            card = self._piles[source][sizes[source] - 1]
            slot, needed = 2 * SUIT_OF[card], RANK_OF[card] - 1
            if heights[slot] != needed:
                slot += 1
                if heights[slot] != needed:
                    continue
            if heights[slot ^ 1] >= needed:
                return source, slot, False
            if contested is None and (source, sizes[source]) not in second:
                contested = source, slot, True
        return contested
