"""Which moves a position allows. Only face-up cards are ever looked at."""

from rushdeck.rules.cards import FOUNDATION_OF, Card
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
    """Every legal move but undo, sorted by its text. It runs for every board that is sent."""
    variant, tableau, heights, waste, stock, _, _ = position
    takes = variant.takes
    piles_wanting: dict[Card, tuple[int, ...]] = {}
    sources = [(WASTE, waste[-1:])] if waste else []
    for number, (_, up) in enumerate(tableau):
        if up:
            sources.append((number, up if variant.moves_runs else up[-1:]))
        for card in takes[up[-1]] if up else variant.starts_pile:
            piles_wanting[card] = piles_wanting.get(card, ()) + (number,)  # noqa: RUF005 - faster

    moves = [DRAW] if stock else [REDEAL] if position.can_redeal else []
    for source, cards in sources:
        first, needed = FOUNDATION_OF[cards[-1]]
        if heights[first] == needed or heights[first + 1] == needed:
            moves.append(TRANSFERS[source, FOUNDATION, 1])
        size, above = 0, None
        for card in reversed(cards):
            if above and above not in takes[card]:
                break
            size, above = size + 1, card
            if card in piles_wanting:
                for target in piles_wanting[card]:
                    moves.append(TRANSFERS[source, target, size])
    moves.sort()
    return moves


def has_legal_move(position: Position) -> bool:
    return bool(position.stock or position.can_redeal or legal_moves(position))
