"""Taking a deleted or banned player out of tournaments, so that nobody waits for them."""

from rushdeck.features.races.store.write import RaceEditor
from rushdeck.features.tournaments.store import entrants, organiser, own_data
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime.clock import Clock


class TournamentDepartures:
    def __init__(self, db: Database, clock: Clock, editor: RaceEditor) -> None:
        self._db, self._clock, self._editor = db, clock, editor

    async def remove_player(self, player_id: str) -> None:
        db, now = self._db, self._clock.now
        for id in await db.read(entrants.unfinished_entries, player_id):
            await db.write(entrants.remove, self._editor, id, player_id, now())
        for id in await db.read(own_data.unfinished_of_organiser, player_id):
            await db.write(own_data.remove_organiser, id, now())

    async def rescore_for(self, player_id: str) -> None:
        """Have wins and qualifying places decided again, after a ban, its lifting or a deletion."""
        for id in await self._db.read(own_data.ids_to_rescore, player_id):
            await self._db.write(organiser.rescore, id, self._clock.now())
