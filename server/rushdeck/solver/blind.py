"""Playing without seeing hidden cards: search among the visible ones, then reveal another."""

from rushdeck.rules import Move, Pile, Position, Variant, legal_moves, play
from rushdeck.rules.moves import DRAW, FOUNDATION, REDEAL
from rushdeck.solver.lines import moves_to
from rushdeck.solver.search import Search
from rushdeck.solver.solve import ENDGAME_FACTOR, never
from rushdeck.solver.stacks import HIDDEN
from rushdeck.solver.weights import Weights, blind_weights


class BlindPlayer:
    """Considers `width` positions before each draw or turned card.

    It cannot cycle: every plan uses up the stock, turns up or places a card, or ends in a
    position that costs less than the one before.
    """

    def __init__(self, variant: Variant, width: int, weights: Weights | None = None) -> None:
        self._search = Search(variant, weights or blind_weights(variant))
        self._width = width

    def plan(self, position: Position) -> list[tuple[Move, Position]]:
        """The next moves and their positions, until one reveals a card. Empty if none."""
        is_endgame = _stock_move(position) is None
        moves = self._improvement(position, self._width * (ENDGAME_FACTOR if is_endgame else 1))
        if is_endgame and not moves:
            # Holding cards back can no longer win, and each one placed counts in the ranking.
            moves = [move for move in legal_moves(position) if move.target == FOUNDATION][:1]
        steps = []
        for move in moves:
            position = play(position, move)
            steps.append((move, position))
            if position.undo is None:
                return steps
        if stock_move := _stock_move(position):
            steps.append((stock_move, play(position, stock_move)))
        return steps

    def play_out(self, position: Position) -> Position:
        while steps := self.plan(position):
            position = steps[-1][1]
        return position

    def _improvement(self, position: Position, width: int) -> list[Move]:
        tableau = tuple(Pile((HIDDEN,) * len(down), up) for down, up in position.tableau)
        (queue,) = self._search.begin(position._replace(tableau=tableau, stock=())).values()
        best = self._search.explore(queue, width, None, never).best
        return moves_to(position.variant, best) if best else []


def _stock_move(position: Position) -> Move | None:
    return DRAW if position.stock else REDEAL if position.can_redeal else None
