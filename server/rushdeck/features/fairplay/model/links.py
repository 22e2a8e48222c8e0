"""Earlier attempts at a deal from the same browser or network."""

import hmac
from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from rushdeck.features.fairplay.model.findings import Code, Finding
from rushdeck.infra.common.days import DAY_MS
from rushdeck.protocol import Event
from rushdeck.rules import DECK_SIZE, Variant

KEEP_MS = 30 * DAY_MS
"""How long origins and fingerprints are kept."""
STOCK_SEEN = 0.8
MOST_CARD_MOVES_OF_A_SCOUT = 15
CROWD = 3
"""With this many other players, a network is a classroom, where somebody always fools about."""


class Origin(NamedTuple):
    """Where a request came from. `device` is an id that the browser made up."""

    address: str
    device: str | None


class OtherAttempt(NamedTuple):
    """Somebody else's game on the same deal."""

    seat_id: int
    lead_ms: int
    """How much sooner it started than the game that is examined."""
    log: Sequence[Event]
    same_browser: bool = False
    same_network: bool = False

    @property
    def overlaps(self) -> bool:
        """Whether it was still being played when the examined game started."""
        return bool(self.log) and self.log[-1].at_ms > self.lead_ms


def keyed_hash(key: str, seed: str, value: str) -> str:
    """The deal's seed is part of it, so nobody can be followed from one deal to the next."""
    return hmac.digest(key.encode(), f"{seed} {value}".encode(), "sha256")[:16].hex()


def same_browser(variant: Variant, others: Sequence[OtherAttempt]) -> Finding | None:
    linked = [other for other in others if other.same_browser]
    scouts = [other for other in linked if _only_ran_the_stock(variant, other.log)]
    if not linked:
        return None
    message = "Another player had already begun this deal in the same browser"
    message += ", and only ran through the stock." if scouts else ". People do share a device."
    return Finding(Code.SAME_BROWSER, message, other_seat_id=(scouts or linked)[0].seat_id)


def same_network(
    variant: Variant, others: Sequence[OtherAttempt], found: Sequence[Finding]
) -> Finding | None:
    """A shared network is never enough: the other attempt must be a scout's, or the one copied."""
    linked = [other for other in others if other.same_network and not other.same_browser]
    copied = {finding.other_seat_id for finding in found if finding.code == Code.COPIED_LINE}
    scouts = [other for other in linked if _only_ran_the_stock(variant, other.log)]
    if sources := [other for other in linked if other.seat_id in copied]:
        message = "The attempt that this one repeats came from the same network."
    elif (sources := scouts) and len(linked) - len(scouts) < CROWD:
        message = (
            "An attempt at this deal from the same network had only run through the stock, "
            "which shows its cards. Families do share a network."
        )
    else:
        return None
    return Finding(Code.SAME_NETWORK, message, other_seat_id=sources[0].seat_id)


def _only_ran_the_stock(variant: Variant, log: Sequence[Event]) -> bool:
    draws_in_a_pass = ceil((DECK_SIZE - sum(variant.pile_sizes)) / variant.draws[0])
    draws = sum(event.move == "d" for event in log)
    card_moves = sum(">" in event.move for event in log)
    return draws >= STOCK_SEEN * draws_in_a_pass and card_moves <= MOST_CARD_MOVES_OF_A_SCOUT
