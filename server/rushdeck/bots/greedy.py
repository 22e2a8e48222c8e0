"""The easy bot: it plays the legal move of highest priority, with no lookahead and no memory.

It cannot cycle. Each move that it makes either uses up the stock or the waste, places a card,
or moves cards to a strictly better place: off a card that they don't build on, or from the
bottom of a pile onto one that they do.
"""

from rushdeck.protocol import Board
from rushdeck.rules import Move, MoveKind, Variant, parse_move
from rushdeck.rules.moves import FOUNDATION, WASTE

_POINTLESS, _LAST_RESORT, _DRAW, _FILL_GAP, _FROM_WASTE, _TIDY, _TURN_UP = range(7)


def greedy_move(variant: Variant, board: Board) -> str | None:
    best, best_priority = None, _POINTLESS
    for text in board.legal:
        move = parse_move(text)
        if move.kind is not MoveKind.TRANSFER:
            priority = _DRAW
        elif move.target == FOUNDATION:
            return text
        else:
            priority = _priority(variant, board, move)
        if priority > best_priority:
            best, best_priority = text, priority
    return best


def _priority(variant: Variant, board: Board, move: Move) -> int:
    into_gap = not board.tableau[move.target].up
    if move.source == WASTE:
        return _FILL_GAP if into_gap else _FROM_WASTE
    pile = board.tableau[move.source]
    if move.size == len(pile.up):
        if pile.down:
            return _TURN_UP + pile.down
        return _POINTLESS if into_gap else _TIDY
    if pile.up[-move.size - 1] in variant.goes_on[pile.up[-move.size]]:
        return _POINTLESS
    return _LAST_RESORT if into_gap else _TIDY
