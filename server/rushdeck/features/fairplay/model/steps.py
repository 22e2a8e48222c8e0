"""A game's card moves, described so that timing and lines can be judged."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from rushdeck.features.races.model.game import opening
from rushdeck.protocol import Event
from rushdeck.rules import IllegalMove, MalformedMove, Move, MoveKind, Position, parse_move, play
from rushdeck.rules.moves import FOUNDATION, WASTE


class Step(NamedTuple):
    """A card move. Its `choice` names cards and not piles, so it is the same in any empty pile."""

    n: int
    at_ms: int
    pause_ms: int
    """Since the event before."""
    choice: str
    plays_new_card: bool
    """The event before was the first to show the card."""


def steps_of(variant: str, seed: str, log: Iterable[Event]) -> list[Step]:
    """Without moves that were undone, or the closing run to the foundations, which clients play."""
    return list(_steps_of(variant, seed, tuple((e.n, e.at_ms, e.move) for e in log)))


# Result after result is compared with the same solution, and with mostly the same games.
@lru_cache(maxsize=32)
def _steps_of(variant: str, seed: str, log: tuple[tuple[int, int, str], ...]) -> list[Step]:
    position, steps = opening(variant, seed).position, list[Step]()
    before_ms, new_card_at = 0, None
    for n, at_ms, text in log:
        try:
            move = parse_move(text)
            after = play(position, move)
        except (MalformedMove, IllegalMove):  # A resignation, a timeout or a damaged log.
            break
        if move.kind is MoveKind.UNDO:
            steps.pop()
        elif move.kind is MoveKind.TRANSFER:
            pause_ms, is_new = at_ms - before_ms, move.source == new_card_at
            steps.append(Step(n, at_ms, pause_ms, _choice(position, move), is_new))
        position, before_ms, new_card_at = after, at_ms, _shows_card_at(move, after)
    while steps and steps[-1].choice.endswith(_ENDGAME_PLACEMENT):
        steps.pop()
    return steps


_ENDGAME_PLACEMENT = ">f@0"


def _choice(position: Position, move: Move) -> str:
    source = position.waste if move.source == WASTE else position.tableau[move.source].up
    base = "f" if move.target == FOUNDATION else "".join(position.tableau[move.target].up[-1:])
    return f"{source[-move.size]}>{base}@{len(position.stock)}"


def _shows_card_at(move: Move, after: Position) -> int | None:
    if move.kind is MoveKind.DRAW:
        return WASTE if after.pass_number == 1 else None
    turned_one_up = move.kind is MoveKind.TRANSFER and after.undo is None
    return move.source if turned_one_up else None
