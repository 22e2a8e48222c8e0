"""Moves as a player at a keyboard types them."""

import re

from rushdeck.protocol import Board
from rushdeck.rules import MalformedMove, parse_move

_SHORT = re.compile(r"(w|t?[0-9])\s*>?\s*(f|t?[0-9])")
_WORDS = {"draw": "d", "redeal": "r", "undo": "u"}


def split_moves(line: str) -> list[str]:
    """Split a line at spaces and commas, unless the whole line is one move."""
    if _SHORT.fullmatch(line.strip().lower()) or _is_move(line):
        return [line.strip()]
    return line.replace(",", " ").split()


def expand(typed: str, board: Board) -> str:
    """Expand shorthand: `37` is `t3>t7`, with the longest legal run. Full notation is kept."""
    short = _SHORT.fullmatch(typed.lower())
    if short is None or _is_move(typed):
        return parse_move(_WORDS.get(typed.lower(), typed)).text
    source, target = (f"t{place}" if place.isdigit() else place for place in short.groups())
    single = f"{source}>{target}"
    runs = [parse_move(move) for move in board.legal if move.partition("x")[0] == single]
    return max(runs, key=lambda move: move.size).text if runs else single


def _is_move(text: str) -> bool:
    try:
        parse_move(text)
    except MalformedMove:
        return False
    return True
