"""Finished races' logs as JSON, a few seats at a time, so that no long replay is held whole."""

from collections import OrderedDict
from collections.abc import AsyncIterator
from functools import partial
from typing import NamedTuple

from rushdeck.features.races.model import views
from rushdeck.features.races.model.race import Race
from rushdeck.features.races.service.log_reader import read_in_steps
from rushdeck.infra.common.batches import batches_by_weight
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime import prices
from rushdeck.infra.runtime.budget import Budget
from rushdeck.infra.runtime.json_stream import HOLE, encode
from rushdeck.protocol import MAX_EVENTS, Replay

EVENTS_PER_READ = MAX_EVENTS
CACHED_READS = 64
"""Each is at most 250 KB. Everybody in a race asks for its replay at about the same time."""
MOST_UNQUEUED_EVENTS = 1000
"""A cached replay this short costs less to send than to put through the queue for costly work."""


class _Read(NamedTuple):
    lengths: tuple[tuple[int, int], ...]
    """Each seat's id and number of events."""

    @property
    def events(self) -> int:
        return sum(length for _, length in self.lengths)


def replay_template(race: Race, viewer: str | None) -> Replay:
    """The replay with a hole for each seat's events. Refuses one that is sealed."""
    return views.replay(race, viewer, {seat.number: HOLE for seat in race.seats})


class EncodedLogs:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._cache: OrderedDict[_Read, list[bytes]] = OrderedDict()

    def pay(self, budget: Budget, race: Race) -> None:
        """Logs that somebody has lately paid to read cost less, even if the read is yet to come."""
        reads = _reads_of(race)
        fits = len(reads) <= CACHED_READS  # Otherwise its first reads would push out its last.
        cached = sum(read.events for read in reads if fits and read in self._cache)
        fresh = sum(read.events for read in reads) - cached
        cost = prices.reading_events(fresh) + prices.reading_events(cached, cached=True)
        budget.charge(cost + prices.describing(seats=len(race.seats)))
        for read in reads if fits else ():
            self._remember(read, self._cache.get(read, []))

    def is_long(self, race: Race) -> bool:
        return len(_reads_of(race)) > 1

    async def prepaid(self, budget: Budget, race: Race) -> AsyncIterator[bytes]:
        """Each seat's events, for a caller who has called `pay`."""
        is_cheap = sum(seat.n for seat in race.seats) <= MOST_UNQUEUED_EVENTS
        for read in _reads_of(race):
            logs = self._cache.get(read) if is_cheap else None
            for log in logs or await budget.run(("cached logs", read), partial(self._cached, read)):
                yield log

    async def throttled(self, budget: Budget, race: Race) -> AsyncIterator[bytes]:
        """Each seat's events, paid for read by read. An export would only churn the cache."""
        for read in _reads_of(race):
            await budget.throttle(prices.reading_events(read.events))
            for log in await budget.run(("logs", read), partial(self._read, read)):
                yield log

    async def _cached(self, read: _Read) -> list[bytes]:
        logs = self._cache.get(read) or await self._read(read)
        self._remember(read, logs)
        return logs

    def _remember(self, read: _Read, logs: list[bytes]) -> None:
        self._cache[read] = logs
        self._cache.move_to_end(read)
        if len(self._cache) > CACHED_READS:
            self._cache.popitem(last=False)

    async def _read(self, read: _Read) -> list[bytes]:
        logs = await read_in_steps(self._db, dict(read.lengths))
        return [encode(log) for log in logs.values()]


def _reads_of(race: Race) -> list[_Read]:
    return [
        _Read(tuple((seat.id, seat.n) for seat in seats))
        for seats in batches_by_weight(race.seats, lambda seat: seat.n, EVENTS_PER_READ)
    ]
