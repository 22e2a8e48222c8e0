"""Which moves a position allows. Only face-up cards are ever looked at."""

from rushdeck.rules.cards import Card
from rushdeck.rules.moves import DRAW, FOUNDATION, REDEAL, TRANSFERS, WASTE, Move
from rushdeck.rules.position import Position
from rushdeck.rules.variants import Variant


def movable_count(variant: Variant, up: tuple[Card, ...]) -> int:
    """How many cards from the top of a pile may move together."""
    if not variant.moves_runs:
        return min(1, len(up))
    goes_on = variant.goes_on
    for size in range(1, len(up)):
        if up[-size - 1] not in goes_on[up[-size]]:
            return size
    return len(up)


def legal_moves(position: Position) -> list[Move]:
    """Every legal move but undo, sorted by its text."""
    variant = position.variant
    goes_on, starts_pile = variant.goes_on, variant.starts_pile
    empty_piles: list[int] = []
    piles_topped_by: dict[Card, list[int]] = {}
    sources: list[tuple[int, tuple[Card, ...], int]] = []
    for number, (_, up) in enumerate(position.tableau):
        if up:
            piles_topped_by.setdefault(up[-1], []).append(number)
            sources.append((number, up, movable_count(variant, up)))
        else:
            empty_piles.append(number)
    if position.waste:
        sources.append((WASTE, position.waste, 1))

    moves = [DRAW] if position.stock else [REDEAL] if position.can_redeal else []
    for source, cards, movable in sources:
        if position.foundation_for(cards[-1]) is not None:
            moves.append(TRANSFERS[source, FOUNDATION, 1])
        for size in range(1, movable + 1):
            head = cards[-size]
            for base in goes_on[head]:
                if base in piles_topped_by:
                    moves += [TRANSFERS[source, target, size] for target in piles_topped_by[base]]
            if empty_piles and head in starts_pile:
                moves += [TRANSFERS[source, target, size] for target in empty_piles]
    moves.sort()
    return moves


def has_legal_move(position: Position) -> bool:
    return bool(position.stock or position.can_redeal or legal_moves(position))
