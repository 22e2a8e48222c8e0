"""Who goes on after a round with `qualify`, and who has won after the last."""

from collections.abc import Container, Mapping
from typing import NamedTuple

from rushdeck.features.tournaments.model.scoring import Score, last_to_qualify


class Outcome(NamedTuple):
    out_after: int | None = None
    won: bool = False


def after_cut(
    contenders: Mapping[str, Score], withdrawn: Container[str], places: int, round: int
) -> dict[str, Outcome]:
    """Somebody who has withdrawn is out, and takes no place."""
    staying = {who: score for who, score in contenders.items() if who not in withdrawn}
    leaders = _leaders(staying, places)
    return {who: Outcome(out_after=None if who in leaders else round) for who in contenders}


def after_last_round(contenders: Mapping[str, Score]) -> dict[str, Outcome]:
    """Nobody wins with no points."""
    leaders = _leaders(contenders, 1)
    return {who: Outcome(won=who in leaders and s.points > 0) for who, s in contenders.items()}


def _leaders(contenders: Mapping[str, Score], places: int) -> set[str]:
    """The best so many, and anybody who ties with the last of them."""
    last = last_to_qualify(contenders.values(), places)
    return {who for who, score in contenders.items() if last and score.order() <= last}
