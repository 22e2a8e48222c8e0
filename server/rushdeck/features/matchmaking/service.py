"""Finding rivals."""

from random import Random

from rushdeck import protocol
from rushdeck.features.connections.service.connections import Connections
from rushdeck.features.deals.service.pool_filler import PoolFiller
from rushdeck.features.deals.service.proven_deal_retry import ProvenDealRetry
from rushdeck.features.deals.service.variants import variant_id
from rushdeck.features.matchmaking.model import Queue, next_merger
from rushdeck.features.matchmaking.store.lobbies import (
    find_race,
    merge_nearest,
    search_of,
    split_queues,
)
from rushdeck.features.races.model import views
from rushdeck.features.races.store.write import RaceEditor
from rushdeck.infra.common.identifiers import new_id
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.scheduler import Scheduler
from rushdeck.protocol import MatchRequest, Player

POLL_WHILE_WAITING_MS = 1000
"""While players are waiting in separate lobbies."""
POLL_S = 15
"""At other times, to find players that a stopped process left waiting."""


class Matchmaking:
    def __init__(
        self,
        db: Database,
        clock: Clock,
        random: Random,
        scheduler: Scheduler,
        editor: RaceEditor,
        pool: PoolFiller,
        connections: Connections,
    ) -> None:
        self._db, self._clock, self._random = db, clock, random
        self._editor, self._connections = editor, connections
        self._deal_retry = ProvenDealRetry(pool)
        self._merging = scheduler.every(POLL_S, self._merge_lobbies)

    async def find(self, player: Player, wanted: MatchRequest) -> protocol.Race:
        queue = Queue(variant_id(wanted.variant), wanted.seats, player.bot)
        race_id = new_id(self._random)
        avoided = await self._connections.store_hang_ups()
        race = await self._deal_retry.run(
            queue.variant,
            lambda: self._db.write(
                find_race,
                self._editor,
                queue,
                player,
                race_id,
                self._clock.now,
                wanted.only_new,
                avoided,
            ),
        )
        if race.is_lobby:
            self._merging.run_by(self._clock.now() + POLL_WHILE_WAITING_MS)
        return views.summary(race, player.id)

    async def requeue(self, player: Player) -> None:
        """Move a player who has become a bot while searching to the bots' queue."""
        queue = await self._db.read_quick(search_of, player.id)
        if queue and queue.bots != player.bot:
            await self.find(player, MatchRequest(queue.variant, queue.seats))

    async def _merge_lobbies(self) -> None:
        db, clock = self._db, self._clock
        for queue, lobbies in (await db.read_quick(split_queues)).items():
            self._merging.run_by(clock.now() + POLL_WHILE_WAITING_MS)
            if next_merger(lobbies, clock.now()):
                avoided = await self._connections.store_hang_ups()
                while await db.write(merge_nearest, self._editor, queue, clock.now, avoided):
                    pass
