"""Legal lines of play, worked out before a run so that the run itself needs no rules."""

from functools import lru_cache
from random import Random
from typing import NamedTuple

from rushdeck.protocol import MAX_EVENTS
from rushdeck.rules import VARIANTS, MoveKind, Position, deal, has_legal_move, legal_moves, play
from rushdeck.rules.moves import FOUNDATION, UNDO, WASTE, Move

LONGEST_LINE = MAX_EVENTS - 1
"""One more move would end the game."""

# The budget of moves to precompute. Beyond it, races share deals.
_MAX_PRECOMPUTED_MOVES = 100_000
_LINES_PER_DEAL = 4
# Further on, so many cards are home that boards get small, and cheap for a server.
_MID_GAME_MOVES = 120


class Script(NamedTuple):
    """A deal, and some ways to play it."""

    variant: str
    seed: str
    lines: tuple[tuple[str, ...], ...]

    def line(self, seat: int) -> tuple[str, ...]:
        return self.lines[seat % len(self.lines)]


def scripts_for(races: int, seats: int, length: int) -> list[Script]:
    """One script per race, cycling through the variants. The result is deterministic."""
    lines = min(seats, _LINES_PER_DEAL)
    deals = max(len(VARIANTS), _MAX_PRECOMPUTED_MOVES // (lines * max(1, length)))
    return [_script(race % deals, lines, length) for race in range(races)]


@lru_cache(maxsize=1024)
def _script(number: int, lines: int, length: int) -> Script:
    variant = list(VARIANTS.values())[number % len(VARIANTS)]
    attempt = 0
    while True:
        seed = f"load-{number}-{attempt}"
        start = deal(variant, seed)
        found = tuple(_line(start, length, Random(f"{seed}/{line}")) for line in range(lines))
        if all(len(line) == length for line in found):
            return Script(variant.id, seed, found)
        attempt += 1


def _line(position: Position, length: int, random: Random) -> tuple[str, ...]:
    """Play into the middle game, then try moves and take them back. Short if there are none."""
    positions, moves = [position], list[Move]()
    while len(moves) < min(length, _MID_GAME_MOVES) and (move := _forward_move(position, random)):
        position = play(position, move)
        if not has_legal_move(position):
            break
        positions.append(position)
        moves.append(move)
    while len(moves) < length:
        if move := _reversible_move(positions[-1], random):
            positions.append(play(positions[-1], move))
            moves.append(move)
        elif moves:  # Backtrack, and try from an earlier position.
            del positions[-1], moves[-1]
        else:
            break
    return tuple(move.text for move in moves)


def _forward_move(position: Position, random: Random) -> Move | None:
    """A move such as a beginner would make: one that gains something, or else the stock."""
    legal = legal_moves(position)
    transfers = [move for move in legal if move.kind is MoveKind.TRANSFER]
    gains = [move for move in transfers if move.target == FOUNDATION or move.source == WASTE]
    if transfers and random.random() < 0.4:
        return random.choice(transfers)
    choices = gains or [move for move in legal if move not in transfers]
    return random.choice(choices) if choices else None


def _reversible_move(position: Position, random: Random) -> Move | None:
    """A move that can be undone and does not end the game, or an undo."""
    moves = legal_moves(position) + ([UNDO] if position.undo else [])
    random.shuffle(moves)
    for move in moves:
        after = play(position, move)
        if move is UNDO or (after.undo and has_legal_move(after)):
            return move
    return None
