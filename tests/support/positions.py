"""Positions written by hand, and games played at random."""

from rushdeck.rules import VARIANTS, Pile, Position, legal_moves, parse_move, play
from rushdeck.rules.moves import UNDO

GOLD, THIEVES = VARIANTS["double-gold-rush"], VARIANTS["thieves-rush"]


def position(variant, *piles, waste="", stock="", foundations=(0,) * 8, pass_number=1):
    """A pile is its cards, bottom first, with `|` after any that are face down."""
    parts = [pile.rpartition("|") for pile in (*piles, *[""] * (10 - len(piles)))]
    tableau = tuple(Pile(tuple(down.split()), tuple(up.split())) for down, _, up in parts)
    return Position(
        variant, tableau, foundations, tuple(waste.split()), tuple(stock.split()), pass_number
    )


def after(start, moves):
    for move in moves.split():
        start = play(start, parse_move(move))
    return start


def random_move(position, random):
    """A legal move or an undo, with few draws so that the tableau gets played. None if lost."""
    moves = legal_moves(position)
    if not moves:
        return None
    if position.undo and random.random() < 0.15:
        return UNDO
    return random.choices(moves, [0.3 if move.text == "d" else 1 for move in moves])[0]
