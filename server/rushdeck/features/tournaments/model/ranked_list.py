"""A leaderboard that is held in memory, and its pages."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from typing import NamedTuple

from rushdeck.features.tournaments.model.scoring import Order
from rushdeck.infra.common.cursors import Int64, Word, decode_cursor, encode_cursor
from rushdeck.protocol import ErrorCode, Refusal, StandingsQuery


class Page(NamedTuple):
    ranks: dict[str, int]
    """By player id, in order."""
    next: str | None


class RankedList:
    def __init__(self, orders: Mapping[str, Order]) -> None:
        self._orders = orders
        self._places = sorted((*order, player_id) for player_id, order in orders.items())

    def __len__(self) -> int:
        return len(self._places)

    def page(self, query: StandingsQuery) -> Page:
        start = self._start(query)
        places = self._places[start : start + query.limit]
        ranks = {place[-1]: bisect_left(self._places, place[:-1]) + 1 for place in places}
        has_more = start + query.limit < len(self._places)
        return Page(ranks, encode_cursor(*places[-1]) if has_more else None)

    def _start(self, query: StandingsQuery) -> int:
        if query.around is None:
            if query.cursor is None:
                return 0
            last = decode_cursor(query.cursor, tuple[Int64, Int64, Int64, Int64, Word])
            return bisect_right(self._places, last)
        if query.cursor is not None:
            raise Refusal(ErrorCode.BAD_REQUEST, "Give only one of around and cursor.")
        if query.around not in self._orders:
            raise Refusal(ErrorCode.NOT_FOUND, "around: No player with that id is in the table.")
        own = bisect_left(self._places, (*self._orders[query.around], query.around))
        return max(0, own - query.limit // 2)
