"""When simulated players' moves reach the server, in milliseconds from the start."""

from collections.abc import Callable, Iterator
from itertools import accumulate
from math import ceil
from random import Random
from typing import NamedTuple, TypeAlias

from rushdeck.rules import Move, MoveKind, Position, play
from rushdeck.rules.moves import WASTE
from rushdeck.solver.advice import finishing_moves

FINISH_STEP_MS = 30
"""As the browser's "Finish for me"."""
GUESSES = 0.05
"""How often a person goes for a new card without looking at it."""

Connection: TypeAlias = Callable[[float], float]
"""From when a move is sent to when it arrives."""


class Hand(NamedTuple):
    usual_ms: float
    spread: float
    """Of the log-normal distribution of a pause."""
    thinks: float
    """The share of moves before which the player stops to think."""
    uses_finish: bool
    foresees: float = 0
    """The share of new cards that a cheat plays without having to see them."""


def ordinary_hand(random: Random) -> Hand:
    pace = random.uniform(800, 2500), random.uniform(0.3, 0.6), random.uniform(0.04, 0.15)
    return Hand(*pace, uses_finish=random.random() < 0.5)


def fast_hand(random: Random) -> Hand:
    pace = random.uniform(400, 650), random.uniform(0.25, 0.4), random.uniform(0.03, 0.08)
    return Hand(*pace, uses_finish=True)


def good_connection(random: Random) -> Connection:
    latency_ms = random.uniform(3, 60)
    return lambda sent: sent + latency_ms * random.uniform(1, 1.5)


def bad_connection(random: Random) -> Connection:
    """It delivers what has gathered on a beat, or stalls for up to 8 s at a time."""
    if random.random() < 0.5:
        beat_ms = random.uniform(500, 3000)
        return lambda sent: ceil(sent / beat_ms) * beat_ms + random.uniform(20, 60)
    edges = list(accumulate(random.uniform(1000, 8000) for _ in range(1000)))
    stalls = list(zip(edges[::2], edges[1::2], strict=True))
    return lambda sent: next((end for begin, end in stalls if begin <= sent < end), sent) + 80


def by_hand(
    start: Position, line: list[Move], hand: Hand, connection: Connection, random: Random
) -> list[tuple[Move, int]]:
    """The client shows moves at once, but a new card only when the server has answered."""
    sent, arrived, played = random.uniform(1000, 6000), 0.0, list[tuple[Move, int]]()
    for move, is_new_card, is_finish in _annotated(start, line, hand.uses_finish):
        if is_finish:
            sent += FINISH_STEP_MS
        elif is_new_card:
            sent = arrived + _reaction_ms(hand, random)
        else:
            sent += _pause_ms(hand, random) * (1 if move.kind is MoveKind.TRANSFER else 0.6)
        arrived = max(arrived, connection(sent))
        played.append((move, round(arrived)))
    return played


def by_script(
    line: list[Move], pause_ms: float, jitter: float, random: Random, wait_ms: float = 0
) -> list[tuple[Move, int]]:
    pauses = (
        pause_ms * random.uniform(1 - jitter, 1 + jitter) + random.uniform(0, 8) for _ in line
    )
    return [(move, round(wait_ms + at)) for move, at in zip(line, accumulate(pauses), strict=True)]


def _pause_ms(hand: Hand, random: Random) -> float:
    thought = random.uniform(1, 6) if random.random() < hand.thinks else 0
    return hand.usual_ms * (random.lognormvariate(0, hand.spread) + thought)


def _reaction_ms(hand: Hand, random: Random) -> float:
    if random.random() < hand.foresees:
        return random.uniform(20, 200)
    if random.random() < GUESSES:
        return random.uniform(80, 250)
    return max(_pause_ms(hand, random), random.uniform(250, 400))


def _annotated(
    position: Position, line: list[Move], uses_finish: bool
) -> Iterator[tuple[Move, bool, bool]]:
    """Each move, whether it plays the card that just appeared, and whether the client plays it."""
    appeared_at = None
    for move in line:
        if uses_finish and (finish := finishing_moves(position)):
            yield from ((move, False, index > 0) for index, move in enumerate(finish))
            return
        is_transfer = move.kind is MoveKind.TRANSFER
        yield move, is_transfer and move.source == appeared_at, False
        position = play(position, move)
        turned_up = move.source if is_transfer and position.undo is None else None
        appeared_at = WASTE if move.kind is MoveKind.DRAW else turned_up
