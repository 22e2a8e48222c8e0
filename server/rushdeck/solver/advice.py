"""The hints on every board: whether it is a dead end, and the moves that finish it.

Both run for each board that is sent, so both return at once while there is a stock, and both
searches are bounded. When a bound is reached the answer is "no advice", never a guess.
"""

from collections.abc import Iterator
from operator import getitem
from typing import TypeAlias

from rushdeck.rules import Card, Move, Position, Variant
from rushdeck.rules.cards import FOUNDATION_OF, RANKS, SUITS
from rushdeck.rules.moves import FOUNDATION, TRANSFERS, WASTE
from rushdeck.rules.variants import PILE_COUNT

MAX_LAYOUTS_TRIED = 64
MAX_ROUNDS = 120
"""How many scans of the piles the search for a finish makes before it stops branching."""

_FACE_DOWN, _TABLE = "??", "__"
_Layout: TypeAlias = tuple[tuple[Card, ...], ...]
"""The piles in sorted order. Each is what its face-up cards lie on, and then those cards."""

_WANTED_AT = [[*(rank + suit for rank in RANKS), ""] for suit in SUITS for _ in range(2)]
"""By foundation, then by its height."""
_PLACEMENTS = [TRANSFERS[source, FOUNDATION, 1] for source in (*range(PILE_COUNT), WASTE)]


def is_stuck(position: Position) -> bool:
    """Whether no line will ever draw, turn up, take from the waste or place another card."""
    if position.stock or position.can_redeal or position.is_won:
        return False
    ways_forward = _ways_forward(position)
    for _, up in position.tableau:
        if (up[-1] if up else _TABLE) in ways_forward:
            return False
    if position.waste and position.foundation_for(position.waste[-1]) is not None:
        return False

    start = tuple(sorted([(_FACE_DOWN if down else _TABLE, *up) for down, up in position.tableau]))
    layouts, seen = [start], {start}
    for layout in layouts:
        for uncovered, after in _moves_between_piles(position.variant, layout):
            if uncovered in ways_forward or len(layouts) > MAX_LAYOUTS_TRIED:
                return False
            if after and after not in seen:
                seen.add(after)
                layouts.append(after)
    return True


def _ways_forward(position: Position) -> set[Card]:
    """The cards and markers that would allow progress if they came to the top of a pile."""
    ways = {_FACE_DOWN, *map(getitem, _WANTED_AT, position.foundations)}
    if position.waste:
        ways.update(position.variant.goes_on[position.waste[-1]])
        if position.waste[-1] in position.variant.starts_pile:
            ways.add(_TABLE)
    return ways


def _moves_between_piles(
    variant: Variant, layout: _Layout
) -> Iterator[tuple[Card, _Layout | None]]:
    """Yield the card that each move uncovers, and the new layout, or None if it is equivalent.

    Where runs move, shifting one between two cards that both take it leads nowhere new: the same
    runs can be lifted afterwards, and the same cards landed.
    """
    goes_on, moves_runs = variant.goes_on, variant.moves_runs
    tops = [pile[-1] for pile in layout]
    free = set(tops)
    fills_gap = variant.starts_pile if _TABLE in free else ()
    for source, pile in enumerate(layout):
        cut = len(pile) - 1
        while cut:
            head, under = pile[cut], pile[cut - 1]
            bases = goes_on[head]
            in_run = moves_runs and under in bases
            if not free.isdisjoint(bases):
                if in_run:
                    yield under, None
                else:
                    for target, top in enumerate(tops):
                        if top in bases:
                            yield under, _moved(layout, source, cut, target)
            if head in fills_gap and under != _TABLE:
                yield under, _moved(layout, source, cut, tops.index(_TABLE))
            cut = cut - 1 if in_run else 0


def _moved(layout: _Layout, source: int, cut: int, target: int) -> _Layout:
    piles = list(layout)
    piles[target] += piles[source][cut:]
    piles[source] = piles[source][:cut]
    return tuple(sorted(piles))


def finishing_moves(position: Position) -> list[Move] | None:
    """The moves that win by placing cards only, if no card is hidden and there are such."""
    if position.stock or position.is_won:
        return None
    for down, _ in position.tableau:
        if down:
            return None
    return _FinishSearch(position).search()


class _FinishSearch:
    """Searches for an order in which every card can go straight to the foundations.

    Greedy placing can lose: a card may take the slot that its twin (the same card of the other
    deck) needed. Which twin goes first is the only real choice, so that is all it branches on.
    """

    def __init__(self, position: Position) -> None:
        self._piles = [up for _, up in position.tableau]
        self._piles.append(position.waste)
        self._heights = position.foundations
        self._rounds_left = MAX_ROUNDS

    def search(self) -> list[Move] | None:
        return self._place(list(map(len, self._piles)), list(self._heights), frozenset())

    def _place(
        self, sizes: list[int], heights: list[int], deferred: frozenset[tuple[int, int]]
    ) -> list[Move] | None:
        """Place the rest. `deferred` has the cards, by pile and depth, that wait for their twin."""
        line: list[Move] = []
        contested = self._place_uncontested(sizes, heights, line)
        for source, slot in reversed(contested):  # The waste first: it tends to bury the most.
            if self._rounds_left > 0 and (source, sizes[source]) not in deferred:
                sizes_after, heights_after = sizes[:], heights[:]
                sizes_after[source] -= 1
                heights_after[slot] += 1
                if (rest := self._place(sizes_after, heights_after, deferred)) is not None:
                    return [*line, _PLACEMENTS[source], *rest]
                deferred |= {(source, sizes[source])}
        return None if any(sizes) else line

    def _place_uncontested(
        self, sizes: list[int], heights: list[int], line: list[Move]
    ) -> list[tuple[int, int]]:
        """Place all that leaves no twin worse off. Returns the other piles that fit, and where."""
        while True:
            self._rounds_left -= 1
            placed, contested = len(line), []
            for source, pile in enumerate(self._piles):
                while size := sizes[source]:
                    slot, needed = FOUNDATION_OF[pile[size - 1]]
                    if heights[slot] != needed:
                        slot += 1
                        if heights[slot] != needed:
                            break
                    if heights[slot ^ 1] < needed:
                        contested.append((source, slot))
                        break
                    sizes[source] = size - 1
                    heights[slot] += 1
                    line.append(_PLACEMENTS[source])
            if len(line) == placed:
                return contested
