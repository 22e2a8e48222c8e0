"""Standings: the stored totals, with the round that is running scored as it stands.

One move can change everybody's points, so those are not stored. Each process computes the order
when asked, and briefly caches that of a large field.
"""

import asyncio
from collections import OrderedDict
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable
from dataclasses import dataclass
from functools import partial
from typing import TypeVar
from weakref import WeakValueDictionary

from rushdeck import protocol
from rushdeck.features.players.store.players import players_with_ids
from rushdeck.features.tournaments.model import csv_rows, scoring
from rushdeck.features.tournaments.model.ranked_list import Page, RankedList
from rushdeck.features.tournaments.model.scoring import Played, Score
from rushdeck.features.tournaments.model.tournament import Tournament
from rushdeck.features.tournaments.service.scorer import read_all
from rushdeck.features.tournaments.store import scores
from rushdeck.features.tournaments.store.read import load_for
from rushdeck.infra.common.batches import batches_of
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime import prices
from rushdeck.infra.runtime.budget import Budget
from rushdeck.infra.runtime.clock import Clock
from rushdeck.protocol import StandingsQuery

T = TypeVar("T")

SMALL_FIELD = 200
"""Up to this size, the order is computed for every request."""
CACHE_MS_PER_ENTRANT = 0.5
CACHE_AT_REST_MS = 60_000
"""While no round runs, and nobody enters or leaves."""
MAX_CACHED_ROWS = 30_000
RESULTS_PER_READ = 250


@dataclass(frozen=True)
class _Table:
    tournament: Tournament
    computed_at: int
    ranked: RankedList
    entrants: dict[str, scores.Ranked]
    totals: dict[str, Score]
    live_round: int | None
    live: dict[str, tuple[Played, int]]
    """Each game of the running round, with its points so far."""

    def is_usable(self, tournament: Tournament, now: int, lifetimes: int = 1) -> bool:
        was, age_ms = self.tournament, now - self.computed_at
        if was.revision < tournament.revision:
            return False
        is_same_field = (was.entrants, was.departed) == (tournament.entrants, tournament.departed)
        if is_same_field and not (was.running or tournament.running) and age_ms < CACHE_AT_REST_MS:
            return True
        return age_ms < lifetimes * len(self.ranked) * CACHE_MS_PER_ENTRANT


class Standings:
    def __init__(self, db: Database, clock: Clock) -> None:
        self._db, self._clock = db, clock
        self._cache: OrderedDict[str, _Table] = OrderedDict()
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def page(
        self, budget: Budget, id: str, viewer: str | None, query: StandingsQuery
    ) -> protocol.Standings:
        tournament = await self._db.read_quick(load_for, id, viewer)
        rows = min(query.limit, tournament.size) * max(1, len(tournament.opened))
        budget.charge(prices.describing(rows=rows))
        table = await self._table(budget, tournament)
        page = table.ranked.page(query)
        entries = await self._entries(budget, tournament, table, page)
        return protocol.Standings(entries, page.next, len(table.ranked), table.live_round)

    async def as_csv(self, budget: Budget, id: str, viewer: str | None) -> AsyncIterator[str]:
        tournament = await self._db.read_quick(load_for, id, viewer)
        table, rounds = await self._table(budget, tournament), len(tournament.rounds)

        async def pieces() -> AsyncIterator[str]:
            yield csv_rows.header(rounds)
            query = StandingsQuery(limit=200)
            while True:
                await budget.throttle(prices.describing(rows=query.limit * len(tournament.opened)))
                page = table.ranked.page(query)
                yield csv_rows.lines(await self._entries(budget, tournament, table, page), rounds)
                if page.next is None:
                    return
                query.cursor = page.next

        return pieces()

    async def _table(self, budget: Budget, tournament: Tournament) -> _Table:
        if tournament.size <= SMALL_FIELD:
            return await self._compute(budget, tournament)
        lock, now = self._locks.setdefault(tournament.id, asyncio.Lock()), self._clock.steady
        table = self._cache.get(tournament.id)
        if lock.locked() and table and table.is_usable(tournament, now(), lifetimes=2):
            return table  # Only the request that computes the next one waits for it.
        async with lock:
            table = self._cache.get(tournament.id)
            if not (table and table.is_usable(tournament, now())):
                self._cache[tournament.id] = table = await self._compute(budget, tournament)
            self._cache.move_to_end(tournament.id)
            while sum(len(cached.ranked) for cached in self._cache.values()) > MAX_CACHED_ROWS:
                self._cache.popitem(last=False)
            return table

    async def _compute(self, budget: Budget, tournament: Tournament) -> _Table:
        running = tournament.running
        number = running.number if running and not tournament.is_over else None
        budget.charge(prices.ranking(tournament.size * (2 if number else 1)))
        live: dict[str, tuple[Played, int]] = {}
        read = partial(self._read, budget)
        if number:
            games = await read_all(read, scores.read_games, tournament.id, number)
            played = {who: game.played for who, game in games.items()}
            live = {who: (played[who], n) for who, n in scoring.round_points(played).items()}
        entrants = await read_all(read, scores.read_ranked, tournament.id)
        totals = {}
        for count, (who, entrant) in enumerate(entrants.items(), 1):
            is_live = who in live and entrant.scored_through < (number or 0)
            total = entrant.total
            totals[who] = total.with_result(Score.of(*live[who])) if is_live else total.score
            if count % scores.ROWS_PER_READ == 0:
                await self._db.give_way()
        ranked = RankedList({who: totals[who].order(e.out_after) for who, e in entrants.items()})
        return _Table(tournament, self._clock.steady(), ranked, entrants, totals, number, live)

    async def _entries(
        self, budget: Budget, tournament: Tournament, table: _Table, page: Page
    ) -> list[protocol.Standing]:
        numbers = tuple(
            r.number for r in tournament.opened if r.has_points or r.number == table.live_round
        )
        ids, step, entries = tuple(page.ranks), RESULTS_PER_READ // max(1, len(numbers)), []
        players = await self._db.read_quick(players_with_ids, ids)
        for some in batches_of(ids, step):
            results = await self._read(budget, scores.read_results, tournament.id, numbers, some)
            entries += [
                protocol.Standing(
                    rank=page.ranks[who],
                    player=players[who],
                    **table.totals[who]._asdict(),
                    out_after=table.entrants[who].out_after,
                    withdrawn=table.entrants[who].is_withdrawn,
                    rounds=_round_results(tournament, table, who, results[who]),
                )
                for who in some
                if who in players
            ]
        return entries

    def _read(self, budget: Budget, read: Callable[..., T], *arguments: Hashable) -> Awaitable[T]:
        return budget.run((read, arguments), partial(self._db.read, read, *arguments))


def _round_results(
    tournament: Tournament, table: _Table, who: str, stored: dict[int, scores.Result]
) -> list[protocol.RoundResult]:
    """The running round's is as the table saw it, so that the results add up to the total."""
    results = dict(sorted(stored.items()))
    if table.live_round in results and who in table.live:
        played, points = table.live[who]
        results[table.live_round] = stored[table.live_round]._replace(played=played, points=points)
    by_round = {
        number: Score.of(result.played, result.points) for number, result in results.items()
    }
    counted = scoring.counted(by_round, tournament.counted_rounds)
    return [
        protocol.RoundResult(
            round=number,
            points=result.points,
            foundation=result.played.foundation,
            time_ms=result.played.time_ms,
            race_id=result.race_id,
            seat=result.seat,
            status=result.played.status,
            dropped=number not in counted,
            struck=result.played.struck,
            flagged=result.flagged,
        )
        for number, result in results.items()
    ]
