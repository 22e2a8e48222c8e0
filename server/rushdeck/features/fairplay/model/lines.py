"""Games that follow another line for far longer than honest players agree."""

from collections.abc import Iterator, Sequence
from hashlib import blake2b

from rushdeck.features.fairplay.model.findings import Code, Finding
from rushdeck.features.fairplay.model.steps import Step

RUN = 6
"""Moves agree only in runs this long, since anybody makes most of the single ones."""
FEWEST_FROM_SOLVER = 60
SHARE_FROM_SOLVER = 0.65
FEWEST_COPIED = 100
"""Beginners who make every obvious move can agree through the whole of a shorter game."""
SHARE_COPIED = 0.78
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


def copied_line(
    steps: Sequence[Step], other: Sequence[Step], other_seat_id: int, lead_ms: int
) -> Finding | None:
    """`lead_ms` is how much sooner the other game started."""
    same = agreeing(steps, other, lead_ms)
    if len(same) < max(FEWEST_COPIED, SHARE_COPIED * len(steps)):
        return None
    message = (
        f"{len(same)} of {len(steps)} card moves repeat those of an earlier attempt at this deal, "
        "in the same order. Honest players seldom agree for so long."
    )
    return Finding(Code.COPIED_LINE, message, same, other_seat_id)


def agreeing(steps: Sequence[Step], other: Sequence[Step], lead_ms: int | None = None) -> list[int]:
    """The `n` of each move in a run that `other` has too, and with `lead_ms` had first."""
    made_at = {choices: run[-1].at_ms for choices, run in _runs(other)}
    same = set[int]()
    for choices, run in _runs(steps):
        if choices in made_at and (lead_ms is None or made_at[choices] - lead_ms < run[-1].at_ms):
            same.update(step.n for step in run)
    return sorted(same)


def fingerprints(seed: str, steps: Sequence[Step]) -> list[int]:
    """The lowest hashes of the game's runs (MinHash). Similar games share most of theirs."""
    if len(steps) < FEWEST_COPIED:
        return []
    hashes = {blake2b(f"{seed} {run}".encode(), digest_size=7).digest() for run, _ in _runs(steps)}
    return [int.from_bytes(digest) for digest in sorted(hashes)[:FINGERPRINTS]]


def _runs(steps: Sequence[Step]) -> Iterator[tuple[str, Sequence[Step]]]:
    for start in range(len(steps) - RUN + 1):
        run = steps[start : start + RUN]
        yield " ".join(step.choice for step in run), run
