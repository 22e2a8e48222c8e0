"""Finding races, and changing one: joining, starting, leaving and resigning."""

from collections.abc import Callable

from rushdeck import protocol
from rushdeck.features.races.model import lifecycle, lobby, views
from rushdeck.features.races.model.race import Race
from rushdeck.features.races.service.pages import race_page
from rushdeck.features.races.store.read import listed_races, live_race_ids, load_race
from rushdeck.features.races.store.write import RaceEditor
from rushdeck.infra.common.topic import Topic
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime import prices
from rushdeck.infra.runtime.budget import Budget
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.json_stream import JsonStream
from rushdeck.protocol import Player, RacePage, RaceQuery, Strength


class Races:
    def __init__(self, db: Database, clock: Clock, editor: RaceEditor) -> None:
        self._db, self._clock, self._editor = db, clock, editor
        self.bots_paid_for: Topic[[str, str]] = Topic()
        """A race's id, and the address that asked for its bots."""

    async def get(self, race_id: str, viewer: str | None) -> protocol.Race:
        return views.summary(await self._db.read_quick(load_race, race_id), viewer)

    async def listed(self, budget: Budget, query: RaceQuery) -> JsonStream[RacePage]:
        return race_page(self._db, budget, await self._db.read(listed_races, query), None)

    async def join(self, race_id: str, player: Player) -> protocol.Race:
        return await self._act(race_id, player.id, lambda r, _, now: lobby.join(r, player, now))

    async def add_bot(
        self, budget: Budget, race_id: str, player_id: str, strength: Strength
    ) -> protocol.Race:
        self.pay_for_bots(budget, race_id, 1)
        return await self._act(
            race_id, player_id, lambda race, host, now: lobby.add_bot(race, host, strength, now)
        )

    def pay_for_bots(self, budget: Budget, race_id: str, count: int) -> None:
        budget.charge(count * prices.BOT)
        self.bots_paid_for.publish(race_id, budget.address)

    async def ready(self, race_id: str, player_id: str) -> protocol.Race:
        return await self._act(race_id, player_id, lobby.ready)

    async def start(self, race_id: str, player_id: str) -> protocol.Race:
        return await self._act(race_id, player_id, lobby.start)

    async def leave(self, race_id: str, player_id: str) -> protocol.Race:
        return await self._act(race_id, player_id, lobby.leave)

    async def resign(self, race_id: str, player_id: str) -> protocol.Race:
        return await self._act(race_id, player_id, lifecycle.resign)

    async def remove_player(self, player_id: str) -> None:
        """Take a deleted or banned player out of play, so that nobody waits for them.

        Nobody can leave during a countdown, so such a seat is left to time out.
        """

        def leave_or_resign(race: Race, now: int) -> None:
            if race.is_lobby:
                lobby.leave(race, player_id, now)
            elif race.has_started and race.seat_of(player_id):
                lifecycle.resign(race, player_id, now)

        for race_id in await self._db.read(live_race_ids, player_id):
            await self.edit(race_id, leave_or_resign)

    async def edit(self, race_id: str, change: Callable[[Race, int], object]) -> Race:
        """Change a race under its lock, commit, and tell its watchers. `change` gets the time."""
        return await self._db.write(self._editor.edit, race_id, self._clock.now, change)

    async def catch_up(self, race_id: str) -> Race:
        """Do what is due in a race, without waiting for a sweep."""
        return await self.edit(race_id, lambda race, now: None)

    async def _act(
        self, race_id: str, player_id: str, action: Callable[[Race, str, int], None]
    ) -> protocol.Race:
        race = await self.edit(race_id, lambda race, now: action(race, player_id, now))
        return views.summary(race, player_id)
