"""Pairing: the nearest rating first, within a window that widens with waiting. And cooldowns."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from rushdeck.infra.common.days import DAY_MS

FIRST_WINDOW = 200
WINDOW_GROWTH_PER_S = 25

MISSES_REMEMBERED_MS = DAY_MS
FREE_MISSES = 2
"""A bad connection costs a board now and then."""
FIRST_COOLDOWN_MS = 300_000
LONGEST_COOLDOWN_MS = 7_200_000


class Queue(NamedTuple):
    variant: str
    seats: int
    bots: bool

    @property
    def is_rated(self) -> bool:
        """A third seat could scout the deal for a friend."""
        return self.seats == 2


class Waiting(NamedTuple):
    """A lobby, with the rating of the player who opened it."""

    since: int
    race_id: str
    rating: int

    def accepts(self, rating: int, now: int) -> bool:
        window = FIRST_WINDOW + WINDOW_GROWTH_PER_S * max(0, now - self.since) // 1000
        return abs(rating - self.rating) <= window


def choices(queue: Queue, lobbies: Iterable[Waiting], rating: int, now: int) -> list[Waiting]:
    """The lobbies that a newcomer may join, best first.

    An unrated race takes anybody, since it is hard enough to fill from one lobby.
    """
    open_to = [lobby for lobby in lobbies if not queue.is_rated or lobby.accepts(rating, now)]
    return sorted(open_to, key=lambda lobby: (abs(lobby.rating - rating), lobby.since))


def next_merger(lobbies: Sequence[Waiting], now: int) -> tuple[Waiting, Waiting] | None:
    """The two closest lobbies whose ratings are now within a window, the older one first."""
    neighbours = pairwise(sorted(lobbies, key=lambda lobby: lobby.rating))
    by_arrival = [(min(pair), max(pair)) for pair in neighbours]
    in_reach = [(early, late) for early, late in by_arrival if early.accepts(late.rating, now)]
    return min(in_reach, key=lambda pair: abs(pair[0].rating - pair[1].rating), default=None)


def cooldown_ms(missed_at: Sequence[int], now: int) -> int:
    """How long a player who has lately missed these boards must still wait to search.

    A missed board makes the match unrated, so without this it would dodge any rival for free.
    """
    if len(missed_at) <= FREE_MISSES:
        return 0
    length_ms = min(FIRST_COOLDOWN_MS << (len(missed_at) - FREE_MISSES - 1), LONGEST_COOLDOWN_MS)
    return max(0, max(missed_at) + length_ms - now)
