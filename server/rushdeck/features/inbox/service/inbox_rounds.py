"""The tournament rounds in the inboxes that this process keeps."""

from collections.abc import Container, Iterable, Sequence
from itertools import islice

from rushdeck.features.races.store.changes import ENTRY_OF, ROUNDS_OF
from rushdeck.features.tournaments.store.inbox import entrant_ids, rounds_of
from rushdeck.infra.db.database import Database
from rushdeck.protocol import InboxRound

PLAYERS_PER_READ = 20
READS_PER_RUN = 20


class InboxRounds:
    def __init__(self, db: Database, followed: Container[str]) -> None:
        """`followed` has the ids of the players whose inboxes are kept."""
        self._db, self._followed = db, followed
        self.by_player: dict[str, list[InboxRound]] = {}
        """A player who has none is left out."""
        # Work that is still to do. It outlasts a failed read.
        self._tournaments_to_load: set[str] = set()
        self.players_to_load: dict[str, None] = {}

    def note_changes(self, changed: Iterable[str]) -> list[str]:
        """Take the change log's rows about tournaments, and return the rest, which are races."""
        race_ids = []
        for subject in changed:
            if subject.startswith(ROUNDS_OF):
                self._tournaments_to_load.add(subject.removeprefix(ROUNDS_OF))
            elif subject.startswith(ENTRY_OF):
                self.load_soon([subject.removeprefix(ENTRY_OF)])
            else:
                race_ids.append(subject)
        return race_ids

    def load_soon(self, player_ids: Iterable[str]) -> None:
        self.players_to_load |= {id: None for id in player_ids if id in self._followed}

    def forget(self, player_id: str) -> None:
        self.by_player.pop(player_id, None)
        self.players_to_load.pop(player_id, None)

    async def load(self, changed: dict[str, None]) -> None:
        """Do some of the work, and add to `changed` the players whose rounds now differ."""
        for tournament_id in sorted(self._tournaments_to_load):
            self.load_soon(await self._db.read(entrant_ids, tournament_id))
            self._tournaments_to_load.remove(tournament_id)
        for _ in range(READS_PER_RUN):
            if some := list(islice(self.players_to_load, PLAYERS_PER_READ)):
                changed |= dict.fromkeys(await self.load_now(some))

    async def load_now(self, player_ids: Sequence[str]) -> list[str]:
        """Returns those whose rounds now differ."""
        await self._db.give_way()
        found = await self._db.read_quick(rounds_of, player_ids)
        changed = [id for id in player_ids if found[id] != self.by_player.get(id, [])]
        for player_id in player_ids:
            self.forget(player_id)
            if found[player_id] and player_id in self._followed:
                self.by_player[player_id] = found[player_id]
        return changed
