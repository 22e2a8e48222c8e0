"""Playing a long log through on the event loop, without holding up live moves."""

import asyncio

from rushdeck.features.races.model.game import Game, fold, opening
from rushdeck.features.races.model.race import Race
from rushdeck.features.races.store.event_log import read_events
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime.budget import Budget

EVENTS_PER_CHUNK = 50


async def load_game(db: Database, budget: Budget, race: Race, seat_id: int, n: int) -> Game:
    """A seat's game after `n` events, which the caller has paid for."""

    async def load() -> Game:
        game, events = opening(race.variant, race.seed), await db.read(read_events, seat_id, 0, n)
        for start in range(0, n, EVENTS_PER_CHUNK):
            game = fold(game, events[start : start + EVENTS_PER_CHUNK])
            await asyncio.sleep(0)
        return game

    return await budget.run(("game", seat_id, n), load) if n else opening(race.variant, race.seed)
