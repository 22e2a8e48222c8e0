"""Finding races, and changing one: its lobby, resigning and claiming."""

from collections.abc import Callable

from rushdeck import protocol
from rushdeck.features.races.model import attendance, claims, lifecycle, lobby, unseating, views
from rushdeck.features.races.model.race import Race
from rushdeck.features.races.service.pages import race_page
from rushdeck.features.races.store.mentions import live_races_naming
from rushdeck.features.races.store.read import listed_races, live_race_ids, load_race
from rushdeck.features.races.store.write import RaceEditor
from rushdeck.infra.common.topic import Topic
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime import prices
from rushdeck.infra.runtime.budget import Budget
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.json_stream import JsonStream
from rushdeck.protocol import Kick, RacePage, RaceQuery, Strength


class Races:
    def __init__(self, db: Database, clock: Clock, editor: RaceEditor) -> None:
        self._db, self._clock, self._editor = db, clock, editor
        self.bots_paid_for: Topic[[str, str]] = Topic()
        """A race's id, and the address that asked for its bots."""
        self.requested: Topic[[str, str]] = Topic()
        """A race's id, and that of a player in it who has asked about it over HTTP."""

    async def get(
        self, race_id: str, viewer: str | None, *, is_present: bool = True
    ) -> protocol.Race:
        race = await self._db.read_quick(load_race, race_id)
        if viewer and is_present and not race.is_over and race.seat_of(viewer):
            self.requested.publish(race_id, viewer)
        return views.summary(race, viewer)

    async def listed(self, budget: Budget, query: RaceQuery) -> JsonStream[RacePage]:
        return race_page(self._db, budget, await budget.read(self._db, listed_races, query), None)

    async def add_bot(
        self, budget: Budget, race_id: str, player_id: str, strength: Strength
    ) -> protocol.Race:
        self.pay_for_bots(budget, race_id, 1)
        return await self.act(
            race_id, player_id, lambda race, host, now: lobby.add_bot(race, host, strength, now)
        )

    def pay_for_bots(self, budget: Budget, race_id: str, count: int) -> None:
        budget.charge(count * prices.BOT)
        self.bots_paid_for.publish(race_id, budget.address)

    async def ready(self, race_id: str, player_id: str) -> protocol.Race:
        return await self.act(race_id, player_id, lobby.ready)

    async def start(self, race_id: str, player_id: str) -> protocol.Race:
        return await self.act(race_id, player_id, lobby.start)

    async def leave(self, race_id: str, player_id: str) -> protocol.Race:
        return await self.act(race_id, player_id, unseating.leave)

    async def resign(self, race_id: str, player_id: str) -> protocol.Race:
        return await self.act(race_id, player_id, lifecycle.resign)

    async def kick(self, race_id: str, player_id: str, wanted: Kick) -> protocol.Race:
        return await self.act(
            race_id, player_id, lambda race, host, now: unseating.kick(race, host, wanted, now)
        )

    async def cancel(self, race_id: str, player_id: str) -> protocol.Race:
        return await self.act(race_id, player_id, unseating.cancel)

    async def claim(self, race_id: str, player_id: str) -> protocol.Race:
        return await self.act(race_id, player_id, claims.claim)

    async def remove_player(self, player_id: str) -> None:
        """Take a deleted or banned player out of play, so that nobody waits for them."""
        for race_id in await self._db.read(live_race_ids, player_id):
            await self.edit(race_id, lambda race, now: unseating.remove(race, player_id, now))

    async def announce_player(self, player_id: str) -> None:
        """Tell the watchers and inboxes of the races that name a player to look again."""

        def new_version(race: Race, now: int) -> None:
            race.version += 1

        for race_id in await self._db.read(live_races_naming, player_id):
            await self.edit(race_id, new_version)

    async def edit(self, race_id: str, change: Callable[[Race, int], object]) -> Race:
        """Change a race under its lock, commit, and tell its watchers. `change` gets the time."""
        return await self._db.write(self._editor.edit, race_id, self._clock.now, change)

    async def catch_up(self, race_id: str) -> Race:
        """Do what is due in a race, without waiting for a sweep."""
        return await self.edit(race_id, lambda race, now: None)

    async def act(
        self, race_id: str, player_id: str, action: Callable[[Race, str, int], None]
    ) -> protocol.Race:
        """Edit a race for one of its players, which also shows that they are there."""

        def change(race: Race, now: int) -> None:
            action(race, player_id, now)
            attendance.note_request(race, player_id, now)

        return views.summary(await self.edit(race_id, change), player_id)
