"""Giving each tournament's next round its deal."""

import contextlib

from rushdeck.features.deals.model import Deal
from rushdeck.features.deals.service.pool_filler import PoolFiller
from rushdeck.features.deals.store import RESERVE
from rushdeck.features.tournaments.store.rounds import deal_next_round, lacking_deals
from rushdeck.features.tournaments.store.write import TournamentEdited
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.scheduler import Scheduler
from rushdeck.protocol import Refusal

POLL_S = 5
DEALS_PER_RUN = 20


class Dealer:
    """It leaves half of the pool to other races, and beyond that proves deals of its own.

    It is separate from the sweep, so that no round's opening waits for the solver.
    """

    def __init__(self, db: Database, clock: Clock, scheduler: Scheduler, pool: PoolFiller) -> None:
        self._db, self._clock, self._pool = db, clock, pool
        self._job = scheduler.every(POLL_S, self._deal_due_rounds)
        db.notices(TournamentEdited).subscribe(self._run_when_due)

    async def deal(self, id: str, client: str = "") -> None:
        """`client` is the address that waits for it, if any does."""
        keep = max(RESERVE, self._pool.size // 2)
        proven: tuple[str, Deal] | None = None
        while variant := await self._db.write(deal_next_round, id, proven, keep, self._clock.now()):
            proven = variant, await self._pool.prove(variant, client)

    def _run_when_due(self, edited: TournamentEdited) -> None:
        if edited.deal_due_at is not None:
            self._job.run_by(edited.deal_due_at)

    async def _deal_due_rounds(self) -> None:
        ids = await self._db.read_quick(lacking_deals, self._clock.now(), DEALS_PER_RUN)
        for id in ids:
            with contextlib.suppress(Refusal):  # The next run tries again.
                await self.deal(id)
                if len(ids) == DEALS_PER_RUN:
                    self._job.run_by(self._clock.now())
