"""Games that follow another line for far longer than honest players agree."""

from collections.abc import Iterator, Sequence
from hashlib import blake2b
from typing import NamedTuple

from rushdeck.features.fairplay.model.findings import Code, Finding
from rushdeck.features.fairplay.model.steps import Step

RUN = 6
"""Moves agree only in runs this long, since anybody makes most of the single ones."""
FEWEST_FROM_SOLVER = 60
SHARE_FROM_SOLVER = 0.7
FEWEST_COPIED = 100
"""Beginners who make every obvious move can agree through the whole of a shorter game."""
BEFORE_ENDING = 0.8
"""A copy may end in its own way, so `SHARE_COPIED` is of this much of it, in short runs."""
SHARE_COPIED = 0.86
SHORT_RUN = 3
FEWEST_UNIQUE = 18
"""Runs that only a copy and its source have."""
FEWEST_UNIQUE_TO_A_GROUP = 45
"""Or that only they have, and others who follow the source for `SHARE_ALIKE` of their game."""
SHARE_ALIKE = 0.8
FINGERPRINTS = 16


def solver_line(steps: Sequence[Step], solution: Sequence[Step]) -> Finding | None:
    same = agreeing(steps, solution)
    if len(same) < max(FEWEST_FROM_SOLVER, SHARE_FROM_SOLVER * len(steps)):
        return None
    message = (
        f"{len(same)} of {len(steps)} card moves follow the server's solver, which sees hidden "
        "cards. Honest players leave its line early."
    )
    return Finding(Code.SOLVER_LINE, message, same)


class OtherLine(NamedTuple):
    seat_id: int
    steps: Sequence[Step]
    lead_ms: int
    """How much sooner it started than the game that it is compared with."""


def copied_line(
    steps: Sequence[Step], source: OtherLine, similar: Sequence[OtherLine]
) -> Finding | None:
    """`similar` are other games like these, which show what anybody would play on this deal."""
    same = agreeing(steps, source.steps, source.lead_ms)
    if len(same) < FEWEST_COPIED:
        return None
    before_ending = steps[: int(BEFORE_ENDING * len(steps))]
    followed = agreeing(before_ending, source.steps, source.lead_ms, SHORT_RUN)
    field = [other.steps for other in similar if other.seat_id != source.seat_id]
    if len(followed) < SHARE_COPIED * len(before_ending) or _is_common(steps, source.steps, field):
        return None
    message = (
        f"{len(same)} of {len(steps)} card moves repeat those of an earlier attempt at this deal, "
        "in the same order, even where other players chose differently."
    )
    return Finding(Code.COPIED_LINE, message, same, source.seat_id)


def _is_common(
    steps: Sequence[Step], source: Sequence[Step], field: Sequence[Sequence[Step]]
) -> bool:
    """On an easy deal, good players agree because there is little to choose."""
    shared = _choices(steps) & _choices(source)
    if len(shared.difference(*map(_choices, field))) >= FEWEST_UNIQUE:
        return False
    # Those who copy one line must not vouch for each other.
    unlike = [line for line in field if len(agreeing(line, source)) < SHARE_ALIKE * len(line)]
    return len(shared.difference(*map(_choices, unlike))) < FEWEST_UNIQUE_TO_A_GROUP


def agreeing(
    steps: Sequence[Step], other: Sequence[Step], lead_ms: int | None = None, length: int = RUN
) -> list[int]:
    """The `n` of each move in a run that `other` has too, and with `lead_ms` had first."""
    made_at = {choices: run[-1].at_ms for choices, run in _runs(other, length)}
    same = set[int]()
    for choices, run in _runs(steps, length):
        if choices in made_at and (lead_ms is None or made_at[choices] - lead_ms < run[-1].at_ms):
            same.update(step.n for step in run)
    return sorted(same)


def fingerprints(seed: str, steps: Sequence[Step]) -> list[int]:
    """The lowest hashes of the game's runs (MinHash). Similar games share most of theirs."""
    if len(steps) < FEWEST_COPIED:
        return []
    hashes = {blake2b(f"{seed} {run}".encode(), digest_size=7).digest() for run, _ in _runs(steps)}
    return [int.from_bytes(digest) for digest in sorted(hashes)[:FINGERPRINTS]]


def _choices(steps: Sequence[Step]) -> set[str]:
    return {choices for choices, _ in _runs(steps)}


def _runs(steps: Sequence[Step], length: int = RUN) -> Iterator[tuple[str, Sequence[Step]]]:
    for start in range(len(steps) - length + 1):
        run = steps[start : start + length]
        yield " ".join(step.choice for step in run), run
