"""A club's league table."""

from collections import defaultdict
from functools import partial

from rushdeck.features.players.store.players import players_with_ids
from rushdeck.features.tournaments.model.ranked_list import RankedList
from rushdeck.features.tournaments.model.scoring import Score
from rushdeck.features.tournaments.model.seasons import parse_season
from rushdeck.features.tournaments.store.league import Record, finished_between, sum_records
from rushdeck.infra.common.batches import batches_by_weight
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime import prices
from rushdeck.infra.runtime.budget import Budget
from rushdeck.infra.runtime.clock import Clock
from rushdeck.protocol import LeagueEntry, LeagueQuery, LeagueTable

ENTRANTS_PER_READ = 2000
ENTRANTS_PER_TOURNAMENT = 10
"""A tournament weighs at least this many, which bounds the ids in one statement."""


class Leagues:
    def __init__(self, db: Database, clock: Clock) -> None:
        self._db, self._clock = db, clock

    async def table(
        self, budget: Budget, club_id: str, player_id: str, query: LeagueQuery
    ) -> LeagueTable:
        db, season = self._db, parse_season(query.period, self._clock.now())
        sizes = await db.read(finished_between, club_id, player_id, season.first, season.last)
        weights = {id: max(size, ENTRANTS_PER_TOURNAMENT) for id, size in sizes.items()}
        budget.charge(prices.ranking(sum(weights.values())) + prices.describing(rows=query.limit))
        records: dict[str, Record] = defaultdict(Record)
        for batch in batches_by_weight(weights, weights.__getitem__, ENTRANTS_PER_READ):
            read = partial(db.read, sum_records, club_id, batch)
            for who, more in (await budget.run((sum_records, tuple(batch)), read)).items():
                records[who] = Record(*map(sum, zip(records[who], more, strict=True)))
        ranked = RankedList({who: Score(record.points).order() for who, record in records.items()})
        page = ranked.page(query)
        players = await db.read_quick(players_with_ids, list(page.ranks))
        entries = [
            LeagueEntry(rank=rank, player=players[who], **records[who]._asdict())
            for who, rank in page.ranks.items()
        ]
        return LeagueTable(season.name, entries, page.next, len(ranked))
