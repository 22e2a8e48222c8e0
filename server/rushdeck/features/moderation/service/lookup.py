"""What the console and the shell can look at."""

from collections.abc import Callable
from typing import Any, TypeVar, TypeVarTuple

from rushdeck.features.audit.store import read_log
from rushdeck.features.moderation.store import records, review
from rushdeck.features.moderation.store.overview import read_overview
from rushdeck.features.reports.store import open_reports
from rushdeck.infra.common.days import day_of
from rushdeck.infra.common.identifiers import is_id
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime import prices
from rushdeck.infra.runtime.budget import Budget
from rushdeck.infra.runtime.clock import Clock
from rushdeck.protocol import (
    ActionPage,
    ErrorCode,
    Evidence,
    EvidencePage,
    EvidenceQuery,
    Overview,
    PageQuery,
    PlayerRecord,
    PlayerRecordPage,
    PlayerResultPage,
    PlayerSearch,
    Refusal,
    ReportPage,
    SubjectQuery,
)

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


class Lookup:
    """Each method takes the request's budget, or None from the shell."""

    def __init__(self, db: Database, clock: Clock) -> None:
        self._db, self._clock = db, clock

    async def overview(self, budget: Budget | None) -> Overview:
        return await self._read(budget, read_overview, day_of(self._clock.now()))

    async def players(self, budget: Budget | None, query: PlayerSearch) -> PlayerRecordPage:
        return await self._read(budget, records.search_players, query)

    async def player(self, budget: Budget | None, player_id: str) -> PlayerRecord:
        return await self._read(budget, records.read_record, player_id)

    async def results(
        self, budget: Budget | None, player_id: str, query: PageQuery
    ) -> PlayerResultPage:
        return await self._read(budget, records.read_results, player_id, query)

    async def reports(self, budget: Budget | None, query: SubjectQuery) -> ReportPage:
        return await self._read(budget, open_reports, _checked(query))

    async def evidence(self, budget: Budget | None, query: EvidenceQuery) -> EvidencePage:
        return await self._read(budget, review.list_evidence, query)

    async def evidence_of_result(
        self, budget: Budget, moderator_id: str, race_id: str, seat: int
    ) -> Evidence:
        return await self._read(budget, review.read_evidence, moderator_id, race_id, seat)

    async def log(self, budget: Budget | None, query: SubjectQuery) -> ActionPage:
        return await self._read(budget, read_log, _checked(query))

    async def _read(
        self, budget: Budget | None, work: Callable[[Any, *Arguments], T], *arguments: *Arguments
    ) -> T:
        if budget is None:
            return await self._db.read(lambda conn: work(conn, *arguments))
        budget.charge(prices.LOOKUP)
        return await budget.read(self._db, work, *arguments)


def _checked(query: SubjectQuery) -> SubjectQuery:
    for field, value in (("player", query.player), ("race_id", query.race_id)):
        if value is not None and not is_id(value):
            raise Refusal(ErrorCode.BAD_REQUEST, f"{field}: That is not an id.")
    return query
