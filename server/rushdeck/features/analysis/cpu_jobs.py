"""What the CPU worker does for an analysis."""

from rushdeck.features.deals.model import Deal
from rushdeck.features.races.model.game import ENDINGS, opening
from rushdeck.protocol import SeatAnalysis
from rushdeck.rules import parse_move
from rushdeck.solver.analysis import analyse


def analyse_seat(
    variant: str, deal: Deal, seat: int, played: list[str], max_positions: int
) -> SeatAnalysis:
    moves = [parse_move(text) for text in played if text not in ENDINGS]
    known_win = [parse_move(text) for text in deal.solution.split()] if deal.solution else None
    found = analyse(opening(variant, deal.seed).position, moves, known_win, max_positions)
    line = None if found.line is None else [move.text for move in found.line]
    return SeatAnalysis(seat, found.verdict, found.last_winnable_n, line, found.proved_lost_n)
