"""The consequences of an action that do not fit in its transaction.

Each step works from the present state, so a follow-up can be repeated or overtaken by another.
"""

from rushdeck.features.audit.model import FollowUp
from rushdeck.features.audit.store import end_follow_up
from rushdeck.features.moderation.service.rebuild import Rebuild
from rushdeck.features.players.store.players import able_to_play
from rushdeck.features.races.service.races import Races
from rushdeck.features.races.store.write import RaceEditor
from rushdeck.features.ratings.store import sequence_of
from rushdeck.features.tournaments.service.departures import TournamentDepartures
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime.clock import Clock


class FollowUps:
    def __init__(self, db: Database, clock: Clock, editor: RaceEditor, races: Races) -> None:
        self._db, self._races = db, races
        self._tournaments = TournamentDepartures(db, clock, editor)
        self._rebuild = Rebuild(db, editor, clock)

    async def run(self, follow_up: FollowUp | None) -> int:
        """Returns the number of races whose ratings changed."""
        if follow_up is None:
            return 0
        rerated = 0
        if follow_up.race_id:
            rerated = await self._after_strike(follow_up.race_id, follow_up.player_id)
        else:
            await self._after_ban_or_rename(follow_up.player_id)
        await self._db.write(end_follow_up, follow_up.id)
        return rerated

    async def _after_strike(self, race_id: str, player_id: str) -> int:
        await self._rebuild.round_after_strike(race_id, player_id)
        sequence = await self._db.read(sequence_of, race_id)
        if sequence is None:
            return 0
        return (await self._rebuild.ratings(sequence, {player_id})).repaired

    async def _after_ban_or_rename(self, player_id: str) -> None:
        if not await self._db.read(able_to_play, [player_id]):
            await self._tournaments.remove_player(player_id)
            await self._races.remove_player(player_id)
        await self._races.announce_player(player_id)
        await self._tournaments.rescore_for(player_id)
