"""Keeping the pool of proven deals full."""

import asyncio
import contextlib
from collections import Counter
from math import ceil
from random import Random

from rushdeck.features.deals.cpu_jobs import prove_one
from rushdeck.features.deals.model import Deal
from rushdeck.features.deals.store import DIFFICULTIES, add_deal, count_deals
from rushdeck.infra.common.identifiers import new_seed
from rushdeck.infra.db.database import Database, Unavailable
from rushdeck.infra.runtime.cpu_worker.parent import CpuWorker, CpuWorkerUnavailable
from rushdeck.infra.runtime.scheduler import Scheduler
from rushdeck.protocol import ErrorCode, Refusal
from rushdeck.rules import VARIANTS

DEFAULT_POOL_SIZE = 60
CHECK_EVERY_S = 2
SEEDS_PER_CALL = 16
"""Keeps a call to a fraction of a second, so that other CPU jobs do not wait long."""
MAX_RESERVE_CALLS = 50


class PoolFiller:
    """Every process refills it. Those that finish a deal together may overfill it by one each."""

    def __init__(
        self,
        db: Database,
        random: Random,
        scheduler: Scheduler,
        cpu_worker: CpuWorker,
        size: int,
        chosen_seed: str | None = None,
    ) -> None:
        """`chosen_seed` is for `rushdeck.testing`, and replaces every deal that is asked for."""
        self._db, self._random, self._scheduler = db, random, scheduler
        self._cpu_worker, self._chosen_seed = cpu_worker, chosen_seed
        self.size = size
        self._filling: asyncio.Task[None] | None = None
        if size:
            scheduler.every(CHECK_EVERY_S, self._begin_filling)

    async def stock_reserve(self, variant: str) -> None:
        """Prove one deal now and add it to the pool, or raise a Refusal."""
        await self._db.write(add_deal, variant, await self.prove(variant))

    async def prove(self, variant: str, client: str = "") -> Deal:
        """A new deal that the pool never sees. `client` is the address that waits for it."""
        if self._chosen_seed:
            return await self._prove_chosen(variant, self._chosen_seed)
        for _ in range(MAX_RESERVE_CALLS):
            if deal := await self._cpu_worker.call(
                prove_one, variant, self._seeds(), client=client
            ):
                return deal
        raise CpuWorkerUnavailable

    async def _prove_chosen(self, variant: str, seed: str) -> Deal:
        if deal := await self._cpu_worker.call(prove_one, variant, [seed]):
            return deal
        message = f"This needs a proven deal, and the solver found no win for the seed {seed!r}."
        raise Refusal(ErrorCode.BAD_SEED, message)

    async def _begin_filling(self) -> None:
        if self._filling is None or self._filling.done():
            self._filling = self._scheduler.spawn(self._fill())

    async def _fill(self) -> None:
        with contextlib.suppress(Unavailable, CpuWorkerUnavailable):  # The next check tries again.
            while not self._scheduler.is_draining and (variant := await self._shortest_variant()):
                deal = await self._cpu_worker.call_when_free(prove_one, variant, self._seeds())
                if deal and await self._has_room_for(variant, deal):
                    await self._db.write(add_deal, variant, deal)

    async def _shortest_variant(self) -> str | None:
        """None when the pool is full."""
        held = await self._db.read_quick(count_deals)
        totals = {variant: held.get(variant, Counter()).total() for variant in VARIANTS}
        variant = min(totals, key=totals.__getitem__)
        return variant if totals[variant] < self.size else None

    async def _has_room_for(self, variant: str, deal: Deal) -> bool:
        """Each difficulty has its share, or those that nobody asks for would crowd out the rest."""
        held = (await self._db.read_quick(count_deals)).get(variant, Counter())
        share = ceil(self.size / len(DIFFICULTIES))
        return held.total() < self.size and held[deal.difficulty] < share

    def _seeds(self) -> list[str]:
        return [new_seed(self._random) for _ in range(SEEDS_PER_CALL)]
