"""Playing a long log through on the event loop, without holding up live moves."""

from rushdeck.features.races.model.game import Game, fold, opening
from rushdeck.features.races.model.race import Race
from rushdeck.features.races.service.log_reader import read_in_steps
from rushdeck.infra.common.batches import batches_of
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime.budget import Budget

EVENTS_PER_CHUNK = 50


async def load_game(db: Database, budget: Budget, race: Race, seat_id: int, n: int) -> Game:
    """A seat's game after `n` events, which the caller has paid for."""
    return await play_on(db, budget, opening(race.variant, race.seed), seat_id, n)


async def play_on(db: Database, budget: Budget, known: Game, seat_id: int, n: int) -> Game:
    """As `load_game`, from an earlier point of the same game."""

    async def load() -> Game:
        game, events = known, (await read_in_steps(db, {seat_id: n}, known.n))[seat_id]
        for some in batches_of(events, EVENTS_PER_CHUNK):
            game = fold(game, some)
            await db.give_way()
        return game

    return await budget.run(("game", seat_id, n), load) if n > known.n else known
