"""Timing that no hand has."""

from collections.abc import Sequence

from rushdeck.features.fairplay.model import pace
from rushdeck.features.fairplay.model.findings import Code, Finding
from rushdeck.features.fairplay.model.steps import Step
from rushdeck.protocol import Event

FEWEST_PAUSES = 50
LONG_PAUSE = 1.5
"""Times the median. A person takes longer than this over one move in 20 at least."""
SHORT_PAUSE = 0.4
"""A connection that delivers on a beat makes even pauses, but also many below this."""

REACTION_MS = 300
FEWEST_QUICK_CARDS = 8
QUICK_SHARE = 0.3
"""Of the new cards that were played. A person who guesses gets a few in that quickly."""


def inhuman_pace(log: Sequence[Event], time_ms: int) -> Finding | None:
    if not pace.is_inhuman(log, time_ms):
        return None
    moves = pace.counted_moves(log, time_ms)
    message = (
        f"Made {len(moves)} card moves in {time_ms / 1000:.1f} s. No hand keeps that pace, "
        "so the result is flagged."
    )
    return Finding(Code.PACE, message, moves)


def even_pace(steps: Sequence[Step]) -> Finding | None:
    pauses = sorted(step.pause_ms for step in steps)
    if len(pauses) < FEWEST_PAUSES:
        return None
    short, usual, long = (pauses[int(len(pauses) * share)] for share in (0.05, 0.5, 0.95))
    if short <= SHORT_PAUSE * usual or long >= LONG_PAUSE * usual:
        return None
    even = [step.n for step in steps if short <= step.pause_ms <= long]
    message = (
        f"{len(even)} of {len(steps)} card moves each took between {short / 1000:.2f} and "
        f"{long / 1000:.2f} s. People stop to think, and are never so even."
    )
    return Finding(Code.EVEN_PACE, message, even)


def quick_reactions(steps: Sequence[Step]) -> Finding | None:
    """A bad connection only lengthens these pauses: the new card has to reach the player first."""
    new = [step for step in steps if step.plays_new_card]
    quick = [step.n for step in new if step.pause_ms < REACTION_MS]
    if len(quick) < max(FEWEST_QUICK_CARDS, QUICK_SHARE * len(new)):
        return None
    message = (
        f"Of {len(new)} cards that were played straight after they were first shown, {len(quick)} "
        f"went within {REACTION_MS / 1000} s. That is sooner than a person can see and move one."
    )
    return Finding(Code.QUICK_REACTIONS, message, quick)
