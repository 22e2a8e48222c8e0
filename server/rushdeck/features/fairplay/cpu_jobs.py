"""What the CPU worker does to examine a result."""

from collections.abc import Sequence
from typing import NamedTuple

from rushdeck.features.fairplay.model import lines, links, timing
from rushdeck.features.fairplay.model.findings import Finding
from rushdeck.features.fairplay.model.links import OtherAttempt
from rushdeck.features.fairplay.model.steps import steps_of
from rushdeck.protocol import Event
from rushdeck.rules import VARIANTS


class PlayedGame(NamedTuple):
    variant: str
    seed: str
    solution: str | None
    log: Sequence[Event]
    time_ms: int


def fingerprint(game: PlayedGame) -> list[int]:
    return lines.fingerprints(game.seed, steps_of(game.variant, game.seed, game.log))


def examine(game: PlayedGame, others: Sequence[OtherAttempt]) -> list[Finding]:
    variant, seed = VARIANTS[game.variant], game.seed
    steps = steps_of(variant.id, seed, game.log)
    solution = [Event(n, 0, move) for n, move in enumerate((game.solution or "").split(), 1)]
    similar = _lines_of(game, others) if len(steps) >= lines.FEWEST_COPIED else []
    closest = max(
        similar, key=lambda o: len(lines.agreeing(steps, o.steps, o.lead_ms)), default=None
    )
    others = [_until(other, game.time_ms) for other in others]
    signals = (
        timing.inhuman_pace(game.log, game.time_ms),
        timing.even_pace(steps),
        timing.quick_reactions(steps),
        lines.solver_line(steps, steps_of(variant.id, seed, solution)),
        lines.copied_line(steps, closest, similar) if closest else None,
        links.same_browser(variant, others),
    )
    found = [finding for finding in signals if finding]
    network = links.same_network(variant, others, found)
    return [*found, network] if network else found


def find_copies(
    game: PlayedGame, seat_id: int, others: Sequence[OtherAttempt]
) -> dict[int, Finding]:
    """By seat id, the games that followed this one while it was still being played."""
    steps, copies = steps_of(game.variant, game.seed, game.log), {}
    similar = _lines_of(game, others)
    for other, theirs in zip(others, similar, strict=True):
        source = lines.OtherLine(seat_id, steps, -other.lead_ms)
        rest = [line for line in similar if line is not theirs]
        if other.overlaps and (finding := lines.copied_line(theirs.steps, source, rest)):
            copies[other.seat_id] = finding
    return copies


def _lines_of(game: PlayedGame, others: Sequence[OtherAttempt]) -> list[lines.OtherLine]:
    return [
        lines.OtherLine(other.seat_id, steps_of(game.variant, game.seed, other.log), other.lead_ms)
        for other in others
    ]


def _until(other: OtherAttempt, time_ms: int) -> OtherAttempt:
    """What happened after the result was reached cannot have helped it."""
    return other._replace(log=[e for e in other.log if e.at_ms - other.lead_ms <= time_ms])
