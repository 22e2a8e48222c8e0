"""Reading an inbox once."""

from functools import partial

from rushdeck.features.inbox import store
from rushdeck.features.inbox.model import views
from rushdeck.features.races.service.pages import race_batches
from rushdeck.features.tournaments.store.inbox import rounds_of
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime import prices
from rushdeck.infra.runtime.budget import Budget
from rushdeck.protocol import Inbox


class Inboxes:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def get(self, budget: Budget, player_id: str) -> Inbox:
        entries = []
        for race_ids in race_batches(await self.pay_for(budget, player_id)):
            load = partial(self._db.read, store.load_with_inviters, race_ids)
            races, inviters = await budget.run((store.load_with_inviters, race_ids), load)
            entries += [views.entry(race, player_id, inviters) for race in races]
        rounds = await self._db.read_quick(rounds_of, [player_id])
        return Inbox(views.newest_first(filter(None, entries)), rounds[player_id])

    async def pay_for(self, budget: Budget, player_id: str) -> dict[str, int]:
        """Charge for reading the inbox, and return its races' numbers of seats."""
        seat_counts = await self._db.read_quick(store.races_of, player_id)
        budget.charge(prices.describing(seats=sum(seat_counts.values()), rows=len(seat_counts)))
        return seat_counts
