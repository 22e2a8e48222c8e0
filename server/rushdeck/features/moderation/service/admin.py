"""An operator's actions. They need only the database, and running servers notice by themselves."""

from random import SystemRandom

from rushdeck.features.accounts.model import new_password
from rushdeck.features.accounts.service.password_hasher import PasswordHasher
from rushdeck.features.moderation.service.prune import Pruner
from rushdeck.features.moderation.service.rebuild import Rebuild
from rushdeck.features.moderation.store import actions
from rushdeck.features.players.model.blocklist import parse_blocklist
from rushdeck.features.players.model.names import clean_name
from rushdeck.features.players.store import names
from rushdeck.features.races.model.race import Seat
from rushdeck.features.races.service.races import Races
from rushdeck.features.races.store.write import RaceEditor
from rushdeck.features.ratings.store import sequence_of
from rushdeck.features.tournaments.service.departures import TournamentDepartures
from rushdeck.infra.db.database import Database
from rushdeck.infra.db.schema import Schema
from rushdeck.infra.runtime.clock import Clock
from rushdeck.protocol import Player


class Admin:
    def __init__(
        self, db: Database, editor: RaceEditor, clock: Clock, races: Races, schema: Schema
    ) -> None:
        self._db, self._editor, self._clock = db, editor, clock
        self._races, self._tournaments = races, TournamentDepartures(db, clock, editor)
        self.rebuild = Rebuild(db, editor, clock)
        self.pruner = Pruner(db, schema)

    async def find(self, name_or_id: str) -> Player:
        return await self._db.read(actions.find_player, name_or_id)

    async def set_banned(self, player: Player, banned: bool) -> None:
        await self._db.write(actions.set_banned, player.id, banned, self._clock.now())
        if banned:
            await self._tournaments.remove_player(player.id)
            await self._races.remove_player(player.id)
        await self._races.announce_player(player.id)
        await self._tournaments.rescore_for(player.id)

    async def rename(self, player: Player, name: str) -> Player:
        renamed = await self._db.write(actions.rename, player.id, clean_name(name))
        await self._races.announce_player(player.id)
        return renamed

    async def blocklist(self) -> list[str]:
        return await self._db.read(names.read_blocklist)

    async def replace_blocklist(self, text: str) -> int:
        """Returns the number of entries."""
        patterns = parse_blocklist(text)
        await self._db.write(names.replace_blocklist, patterns)
        return len(patterns)

    async def reset_password(self, player: Player) -> str:
        password = new_password(SystemRandom())
        new_hash = await PasswordHasher().hash(password)
        await self._db.write(actions.reset_password, player.id, new_hash, self._clock.now())
        return password

    async def set_struck(self, race_id: str, number: int | None, struck: bool) -> tuple[Seat, int]:
        """The seat, and the number of races whose ratings changed with it."""
        seat = await self._db.write(
            actions.set_struck, self._editor, race_id, number, struck, self._clock.now()
        )
        await self.rebuild.round_after_strike(race_id, seat.id)
        sequence = await self._db.read(sequence_of, race_id)
        if sequence is None or seat.player_id is None:
            return seat, 0
        return seat, (await self.rebuild.ratings(sequence, {seat.player_id})).repaired
