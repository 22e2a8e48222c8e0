"""Giving a hint, and marking its game."""

from rushdeck.features.hints.cpu_jobs import suggest_moves
from rushdeck.features.hints.model import mark_hinted, require_hintable
from rushdeck.features.live.service.seat_cache import SeatCache
from rushdeck.features.races.service.races import Races
from rushdeck.features.races.store.read import load_race
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime import prices
from rushdeck.infra.runtime.budget import Budget
from rushdeck.infra.runtime.cpu_worker.parent import CpuWorker
from rushdeck.protocol import Hint


class Hints:
    def __init__(self, db: Database, cpu_worker: CpuWorker, races: Races, seats: SeatCache) -> None:
        self._db, self._cpu_worker, self._races, self._seats = db, cpu_worker, races, seats

    async def give(self, budget: Budget, race_id: str, player_id: str) -> Hint:
        race = await self._db.read_quick(load_race, race_id)
        require_hintable(race, player_id)
        budget.charge(prices.HINT)
        seen = await self._seats.board(budget, race_id, player_id)
        assert seen.board is not None  # The game has started.
        moves = await self._cpu_worker.call(
            suggest_moves, race.variant, seen.board, client=budget.address
        )
        # Marked last, so that a hint that fails costs no record. A winning move takes the same
        # lock, so either the game is marked before it counts, or this hint is refused.
        if not race.hinted:
            await self._races.edit(race_id, lambda locked, now: mark_hinted(locked, player_id))
        return Hint(seen.n, moves)
