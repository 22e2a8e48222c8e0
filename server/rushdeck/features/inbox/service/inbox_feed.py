"""The inboxes that have a socket in this process, kept equal to the database.

One job does every read, in order, so an older read never replaces a newer one. It reads a race
once for all of its players, and only when the race has changed. An idle inbox costs it nothing.
"""

from collections.abc import Mapping, Sequence
from typing import Protocol

from rushdeck.features.inbox import store
from rushdeck.features.inbox.model import views
from rushdeck.features.inbox.service.change_log import CHANGES_PER_READ, ChangeLog
from rushdeck.features.inbox.service.inbox_rounds import InboxRounds
from rushdeck.features.live.service.wire import encode
from rushdeck.features.races.model.race import Race
from rushdeck.features.races.service.pages import race_batches
from rushdeck.features.races.store.read import RaceEdited
from rushdeck.infra.common.batches import batches_of
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.scheduler import Scheduler
from rushdeck.protocol import InboxChanged, Player

POLL_S = 0.4
"""For what other processes have changed."""
BATCH_MS = 20
"""After a change in this process."""
LOADS_PER_RUN = 200
IDS_PER_READ = 20
SEATS_PER_READ = 60
SENDS_AT_ONCE = 50


class Follower(Protocol):
    def send(self, frame: bytes) -> None: ...


class _Inbox:
    __slots__ = ("entries", "followers")

    def __init__(self) -> None:
        self.entries: dict[str, views.Entry] = {}
        """By race id."""
        self.followers: dict[Follower, bool] = {}
        """Each with whether it has had the answer to its `hello`."""


class InboxFeed:
    def __init__(self, db: Database, clock: Clock, scheduler: Scheduler) -> None:
        self._db, self._clock = db, clock
        self._log = ChangeLog(db, clock, scheduler)
        self._inboxes: dict[str, _Inbox] = {}
        self._rounds = InboxRounds(db, self._inboxes)
        self._holders: dict[str, set[str]] = {}
        """By race id, the players whose inboxes have it."""
        # Work that is still to do. It outlasts a failed read.
        self._players_to_load: dict[str, None] = {}
        self._races_to_load: dict[str, None] = {}
        self._players_to_tell: dict[str, None] = {}
        self._job = scheduler.every(POLL_S, self._catch_up)
        db.notices(RaceEdited).subscribe(self._catch_up_soon)

    def __len__(self) -> int:
        return len(self._inboxes)

    def follow(self, player_id: str, follower: Follower) -> None:
        """Send the inbox once it has been read afresh, and then whenever it changes."""
        self._inboxes.setdefault(player_id, _Inbox()).followers[follower] = False
        self._players_to_load[player_id] = None
        self._job.run_by(self._clock.now())

    def unfollow(self, player_id: str, follower: Follower) -> None:
        inbox = self._inboxes[player_id]
        del inbox.followers[follower]
        if not inbox.followers:
            for race_id in list(inbox.entries):
                self._drop_entry(player_id, race_id)
            del self._inboxes[player_id]
            self._players_to_load.pop(player_id, None)
            self._rounds.forget(player_id)

    def _catch_up_soon(self, _: RaceEdited) -> None:
        if self._inboxes:
            self._job.run_by(self._clock.now() + BATCH_MS)

    async def _catch_up(self) -> None:
        if not self._inboxes:
            self._log.stop_following()
            return
        changed = await self._log.read()
        if changed is None:
            self._players_to_load |= dict.fromkeys(self._inboxes)
        self._races_to_load |= dict.fromkeys(self._rounds.note_changes(changed or ()))
        loading = list(self._players_to_load)[:LOADS_PER_RUN]
        for player_id in loading:
            del self._players_to_load[player_id]
        try:
            await self._load_players(loading)
            await self._load_races()
            await self._rounds.load(self._players_to_tell)
        except Exception:
            self._players_to_load |= dict.fromkeys(p for p in loading if p in self._inboxes)
            raise
        await self._tell(loading)
        is_behind = self._players_to_load or self._rounds.players_to_load
        if is_behind or len(changed or ()) >= CHANGES_PER_READ:
            self._job.run_by(self._clock.now())

    async def _load_players(self, player_ids: Sequence[str]) -> None:
        for player_id in player_ids:
            if inbox := self._inboxes.get(player_id):
                self._races_to_load |= dict.fromkeys(inbox.entries)
        for some in batches_of(player_ids, IDS_PER_READ):
            self._races_to_load |= dict.fromkeys(await self._db.read_quick(store.race_ids_of, some))
            self._players_to_tell |= dict.fromkeys(await self._rounds.load_now(some))

    async def _load_races(self) -> None:
        for some in batches_of(list(self._races_to_load), IDS_PER_READ):
            await self._db.give_way()
            seated = await self._db.read_quick(store.occupants, some)
            seat_counts = {
                race_id: len(seated[race_id])
                for race_id in some
                if race_id in self._holders or any(p in self._inboxes for p in seated[race_id])
            }
            for race_ids in race_batches(seat_counts, SEATS_PER_READ):
                await self._db.give_way()
                races, inviters = await self._db.read_quick(store.load_with_inviters, race_ids)
                found = {race.id: race for race in races}
                for race_id in race_ids:
                    self._update(race_id, found.get(race_id), inviters)
            for race_id in some:
                del self._races_to_load[race_id]

    def _update(self, race_id: str, race: Race | None, inviters: Mapping[str, Player]) -> None:
        seated = [seat.player_id for seat in race.seats if seat.player_id] if race else []
        for player_id in sorted({*seated, *self._holders.get(race_id, ())}):
            inbox = self._inboxes.get(player_id)
            entry = views.entry(race, player_id, inviters) if race and inbox else None
            if inbox is None or entry == (old := inbox.entries.get(race_id)):
                continue
            self._players_to_tell[player_id] = None
            if race and race.tournament_id and _is_to_play(entry) != _is_to_play(old):
                self._rounds.load_soon([player_id])
            if entry:
                inbox.entries[race_id] = entry
                self._holders.setdefault(race_id, set()).add(player_id)
            else:
                self._drop_entry(player_id, race_id)

    def _drop_entry(self, player_id: str, race_id: str) -> None:
        del self._inboxes[player_id].entries[race_id]
        self._holders[race_id].remove(player_id)
        if not self._holders[race_id]:
            del self._holders[race_id]

    async def _tell(self, loaded: Sequence[str]) -> None:
        changed, self._players_to_tell = self._players_to_tell, {}
        for count, player_id in enumerate(changed | dict.fromkeys(loaded), 1):
            if count % SENDS_AT_ONCE == 0:
                await self._db.give_way()  # A round changes thousands.
            inbox = self._inboxes.get(player_id)
            if inbox is None:
                continue
            is_whole = player_id not in self._players_to_load
            races = views.newest_first(iter(inbox.entries.values()))
            frame = encode(InboxChanged(races, self._rounds.by_player.get(player_id, [])))
            for follower, was_answered in list(inbox.followers.items()):
                if (was_answered and player_id in changed) or (not was_answered and is_whole):
                    inbox.followers[follower] = True
                    follower.send(frame)


def _is_to_play(entry: views.Entry | None) -> bool | None:
    """All that an inbox's `rounds` say about one of its races."""
    return not entry.race.ended if entry else None
