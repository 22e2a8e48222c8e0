"""The operator's actions. They need only the database, and running servers notice by themselves."""

from random import SystemRandom

from rushdeck.features.accounts.model import new_password
from rushdeck.features.accounts.service.password_hasher import PasswordHasher
from rushdeck.features.audit.model import SHELL, Act, ActionName
from rushdeck.features.audit.store import record
from rushdeck.features.moderation.service.follow_ups import FollowUps
from rushdeck.features.moderation.service.lookup import Lookup
from rushdeck.features.moderation.service.prune import Pruner
from rushdeck.features.moderation.service.rebuild import Rebuild
from rushdeck.features.moderation.store import actions
from rushdeck.features.players.model.blocklist import parse_blocklist
from rushdeck.features.players.model.names import clean_name
from rushdeck.features.players.store import names
from rushdeck.features.races.model.race import Seat
from rushdeck.features.races.service.races import Races
from rushdeck.features.races.store.write import RaceEditor
from rushdeck.features.reports.model import clean_reason
from rushdeck.infra.db.database import Database
from rushdeck.infra.db.schema import Schema
from rushdeck.infra.runtime.clock import Clock
from rushdeck.protocol import Player


class Admin:
    def __init__(
        self, db: Database, editor: RaceEditor, clock: Clock, races: Races, schema: Schema
    ) -> None:
        self._db, self._editor, self._clock = db, editor, clock
        self._follow_ups = FollowUps(db, clock, editor, races)
        self.lookup = Lookup(db, clock)
        self.rebuild = Rebuild(db, editor, clock)
        self.pruner = Pruner(db, schema)

    async def find(self, name_or_id: str) -> Player:
        return await self._db.read(actions.find_player, name_or_id)

    async def set_banned(
        self, player: Player, banned: bool, reason: str | None = None, duration_ms: int = 0
    ) -> None:
        """Without a duration, the ban never ends."""
        act = self._act(reason)
        if banned:
            ends_at = act.at + duration_ms if duration_ms else None
            follow_up = await self._db.write(actions.ban, act, player.id, ends_at)
        else:
            follow_up = await self._db.write(actions.unban, act, player.id)
        await self._follow_ups.run(follow_up)

    async def rename(self, player: Player, name: str, reason: str | None = None) -> Player:
        act, name = self._act(reason), clean_name(name)
        await self._follow_ups.run(await self._db.write(actions.rename, act, player.id, name))
        return Player(player.id, name, player.bot)

    async def set_struck(
        self, race_id: str, number: int | None, struck: bool, reason: str | None = None
    ) -> tuple[Seat, int]:
        """The seat, and the number of races whose ratings changed with it."""
        seat, follow_up = await self._db.write(
            actions.set_struck, self._editor, self._act(reason), race_id, number, struck
        )
        return seat, await self._follow_ups.run(follow_up)

    async def set_moderator(self, player: Player, moderator: bool) -> None:
        await self._db.write(actions.set_moderator, self._act(), player.id, moderator)

    async def blocklist(self) -> list[str]:
        return await self._db.read(names.read_blocklist)

    async def replace_blocklist(self, text: str) -> int:
        """Returns the number of entries."""
        patterns = parse_blocklist(text)
        await self._db.write(actions.replace_blocklist, self._act(), patterns)
        return len(patterns)

    async def reset_password(self, player: Player) -> str:
        password = new_password(SystemRandom())
        new_hash = await PasswordHasher().hash(password)
        await self._db.write(actions.reset_password, self._act(), player.id, new_hash)
        return password

    async def log_start(self, action: ActionName) -> None:
        """For an action of many transactions, which may be interrupted."""
        await self._db.write(record, self._act(), action)

    def _act(self, reason: str | None = None) -> Act:
        return Act(SHELL, self._clock.now(), None if reason is None else clean_reason(reason))
