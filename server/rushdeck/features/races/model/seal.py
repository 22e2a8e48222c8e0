"""Who may know a deal, and when. Every seed and solution that is sent comes from here.

A race's own deal is unsealed when the race finishes. A deal that many races share, such as a
daily's or a round's, is unsealed when it has closed to new races and the last of them has
ended.
"""

from typing import NamedTuple

from rushdeck.features.deals.model import Deal
from rushdeck.features.races.model.race import Race
from rushdeck.protocol import ErrorCode, Refusal
from rushdeck.rules import VARIANTS, commitment


class SharedDeal(NamedTuple):
    variant: str
    deal: Deal
    unsealed: bool


class PublicDeal(NamedTuple):
    """What anybody may know of a deal."""

    commitment: str
    seed: str | None
    solution: list[str] | None


def is_unsealed(race: Race) -> bool:
    return race.status == "finished" and (race.shared_deal_unsealed or not race.policy.shares_deal)


def require_unsealed(race: Race) -> None:
    if is_unsealed(race):
        return
    if race.status == "cancelled":
        raise Refusal(ErrorCode.SEALED, "This race was cancelled, so its deal stays sealed.")
    when = (
        "its day's last attempt has ended" if race.policy.shares_deal else "the race has finished"
    )
    if race.tournament_id:
        when = "its round is over"
    raise Refusal(ErrorCode.SEALED, f"The deal is sealed until {when}.")


def is_replayable(race: Race, viewer: str | None) -> bool:
    """While a shared deal is sealed, only a game played alone is, and only by its player."""
    is_own = len(race.seats) == 1 and race.seat_of(viewer) is not None and not race.is_void
    return is_unsealed(race) or (race.status == "finished" and is_own)


def require_replayable(race: Race, viewer: str | None) -> None:
    if not is_replayable(race, viewer):
        require_unsealed(race)


def require_reviewable(race: Race) -> None:
    if race.status != "finished":
        require_unsealed(race)


def disclose_for_review(race: Race) -> str:
    """The seed, even of a shared deal that is sealed, for a moderator who gives up playing it."""
    require_reviewable(race)
    return race.seed


def disclose(race: Race) -> PublicDeal:
    return _disclose(race.variant, race.seed, race.solution, is_unsealed(race))


def disclose_shared(shared: SharedDeal) -> PublicDeal:
    return _disclose(shared.variant, shared.deal.seed, shared.deal.solution, shared.unsealed)


def _disclose(variant: str, seed: str, solution: str | None, unsealed: bool) -> PublicDeal:
    committed = commitment(VARIANTS[variant], seed)
    if not unsealed:
        return PublicDeal(committed, None, None)
    return PublicDeal(committed, seed, solution.split() if solution else None)
