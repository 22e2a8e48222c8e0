"""Finding a tournament, entering it and playing its rounds."""

from collections.abc import AsyncIterator
from random import Random

from rushdeck import protocol
from rushdeck.features.fairplay.model.links import Origin
from rushdeck.features.races.model import views
from rushdeck.features.races.store.write import RaceEditor
from rushdeck.features.replays.service.exports import Exports
from rushdeck.features.tournaments.store import entrants, games, pages
from rushdeck.features.tournaments.store.read import load_for
from rushdeck.infra.common.identifiers import new_id
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime import prices
from rushdeck.infra.runtime.budget import Budget
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.json_stream import encode
from rushdeck.infra.runtime.limits import Limits
from rushdeck.protocol import ErrorCode, Player, Refusal, Tournament


class Tournaments:
    def __init__(
        self,
        db: Database,
        clock: Clock,
        random: Random,
        limits: Limits,
        editor: RaceEditor,
        exports: Exports,
    ) -> None:
        self._db, self._clock, self._random, self._limits = db, clock, random, limits
        self._editor, self._exports = editor, exports

    async def get(self, id: str, viewer: str | None) -> Tournament:
        return await self._db.read_quick(pages.describe, id, viewer, self._clock.now())

    async def listed(
        self, budget: Budget, viewer: str | None, query: protocol.TournamentQuery
    ) -> protocol.TournamentPage:
        budget.charge(prices.describing(rows=query.limit))
        return await budget.run(
            (pages.tournament_page, viewer, encode(query)),
            lambda: self._db.read(pages.tournament_page, viewer, query),
        )

    async def entrants(
        self, budget: Budget, id: str, viewer: str | None, query: protocol.EntrantQuery
    ) -> protocol.EntrantPage:
        budget.charge(prices.describing(rows=query.limit))
        return await self._db.read_quick(pages.entrant_page, id, viewer, query)

    async def join(self, id: str, player_id: str) -> Tournament:
        most = self._limits.max_entries_per_player
        await self._db.write(entrants.join, id, player_id, most, self._clock.now())
        return await self.get(id, player_id)

    async def withdraw(self, id: str, player_id: str) -> Tournament:
        await self._db.write(entrants.withdraw, self._editor, id, player_id, self._clock.now())
        return await self.get(id, player_id)

    async def attempt(
        self, id: str, round: int, player: Player, address: str, device: str | None = None
    ) -> tuple[protocol.Race, bool]:
        """The player's one race of the round, and whether this call made it."""
        if race := await self._db.read_quick(games.find_attempt, id, round, player.id):
            return views.summary(race, player.id), False
        race_id, origin = new_id(self._random), Origin(address, device)
        race, is_new = await self._db.write(
            games.attempt, self._editor, id, round, player, origin, race_id, self._clock.now
        )
        return views.summary(race, player.id), is_new

    async def export(self, budget: Budget, id: str, viewer: str | None) -> AsyncIterator[bytes]:
        tournament = await self._db.read_quick(load_for, id, viewer)
        over = [round for round in tournament.opened if not round.is_running]
        if not over:
            raise Refusal(ErrorCode.SEALED, "The games are sealed until their round is over.")

        async def lines() -> AsyncIterator[bytes]:
            for round in over:
                replays = await self._exports.replays(budget, games.export_batch, id, round.number)
                async for piece in replays:
                    yield piece

        return lines()
