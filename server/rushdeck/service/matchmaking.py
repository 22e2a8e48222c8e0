"""Finding rivals."""

from rushdeck import protocol
from rushdeck.domain import views
from rushdeck.domain.identifiers import new_id
from rushdeck.domain.pairing import Queue
from rushdeck.protocol import MatchRequest, Player
from rushdeck.service.core import Core
from rushdeck.service.pool import Pool
from rushdeck.service.reserve import Reserve
from rushdeck.service.variants import variant_id
from rushdeck.store.matchmaking import find_race, merge_nearest, queues_to_merge


class Matchmaking:
    def __init__(self, core: Core, pool: Pool) -> None:
        self._core, self._reserve = core, Reserve(pool)
        core.every(1, self._merge_lobbies)

    async def find(self, player: Player, wanted: MatchRequest) -> protocol.Race:
        core = self._core
        queue = Queue(variant_id(wanted.variant), wanted.seats, player.bot)
        race_id = new_id(core.random)
        race = await self._reserve.run(
            queue.variant, lambda: core.db.write(find_race, queue, player, race_id, core.clock.now)
        )
        return views.summary(race, player.id)

    async def _merge_lobbies(self) -> None:
        db, clock = self._core.db, self._core.clock
        for queue in await db.glance(queues_to_merge, clock.now()):
            while await db.write(merge_nearest, queue, clock.now):
                pass
