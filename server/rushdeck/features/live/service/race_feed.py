"""One race as this process's watchers know it.

Every watcher is at the same point of the stream: a newcomer's `state` is made from the feed itself,
in the same step that adds them. So each event reaches each watcher once, by one or the other.
"""

import asyncio
from collections.abc import Callable
from typing import Protocol

from rushdeck.features.live.service.race_topic import News
from rushdeck.features.live.service.wire import encode
from rushdeck.features.races.model import views
from rushdeck.features.races.model.game import Game, opening
from rushdeck.features.races.model.race import Race, Seat, SeatEvent
from rushdeck.features.races.service.folding import fold_in_turns
from rushdeck.features.races.store.event_log import read_events, read_news
from rushdeck.features.races.store.read import Fingerprint, load_race
from rushdeck.infra.db.database import Database, Unavailable
from rushdeck.infra.runtime.admission import Admission
from rushdeck.infra.runtime.scheduler import Scheduler
from rushdeck.protocol import Event, Moved, Progress, RaceChanged, Refusal


class Watcher(Protocol):
    player_id: str | None
    seat_number: int | None

    def send(self, frame: bytes) -> None: ...

    def race_changed(self, race: Race, just_started: bool) -> None:
        """Called after each reading of the race, once any `race` message is out."""


class Feed:
    def __init__(
        self,
        db: Database,
        scheduler: Scheduler,
        admission: Admission,
        race_id: str,
        payer: str,
        on_gathering: Callable[["Feed"], None],
    ) -> None:
        self._db, self._scheduler, self._admission = db, scheduler, admission
        self._payer, self._on_gathering = payer, on_gathering
        self.race_id = race_id
        self.race: Race | None = None
        self.games: dict[int, Game] = {}
        """Each seat's game, in an open race."""
        self.watchers: dict[Watcher, None] = {}
        self.holders = 0
        self.is_stale = False
        self._seats: dict[int, Seat] = {}
        self._gathered: list[Progress] = []
        self._early: list[News] = []
        self._next_reading: asyncio.Future[Refusal | None] | None = None
        self._is_reading = False

    def is_behind(self, stored: Fingerprint) -> bool:
        """A feed that nobody has said hello to has nothing to be behind with."""
        seats = self._seats.values()
        events, sockets = sum(s.n for s in seats), sum(s.socket_number for s in seats)
        return bool(
            self.race and stored.has_news_for(Fingerprint(self.race.version, events, sockets))
        )

    def add(self, watcher: Watcher) -> None:
        """The caller sends a `state` before anything else can happen."""
        self.flush()
        self.watchers[watcher] = None

    def hear(self, news: News) -> None:
        if not self._apply(news):
            self._early.append(news)
            self.refresh_soon()
        elif len(self._gathered) >= len(self.watchers):
            self.flush()  # Waiting would save little, and now it can go out with the acks.

    def flush(self) -> None:
        gathered, self._gathered = self._gathered, []
        if not gathered:
            return
        movers = {event.seat for event in gathered}
        everything = encode(Moved(gathered))
        for watcher in list(self.watchers):
            own = watcher.seat_number
            if own not in movers:
                watcher.send(everything)
            elif len(movers) > 1:
                watcher.send(encode(Moved([event for event in gathered if event.seat != own])))

    def refresh_soon(self) -> asyncio.Future[Refusal | None]:
        """Ask for a reading that begins after this call. Those who ask together share one."""
        if self._next_reading is None:
            self._next_reading = asyncio.get_running_loop().create_future()
        if not self._is_reading:
            self._is_reading = True
            self._scheduler.spawn(self._read_while_asked())
        return self._next_reading

    async def refresh(self) -> Race:
        if failure := await asyncio.shield(self.refresh_soon()):
            raise failure
        assert self.race is not None
        return self.race

    async def _read_while_asked(self) -> None:
        try:
            while self._next_reading:
                reading, self._next_reading = self._next_reading, None
                failure: Refusal | None = Unavailable()
                try:
                    await self._read()
                    failure = None
                except Refusal as refusal:
                    failure = refusal
                    self._early.clear()
                finally:
                    self.is_stale = failure is not None
                    reading.set_result(failure)
        finally:
            self._is_reading = False

    async def _read(self) -> None:
        if self.race:
            known = {number: seat.n for number, seat in self._seats.items()}
            race, events = await self._db.glance(read_news, self.race_id, known)
        else:
            race, events = await self._db.glance(load_race, self.race_id), []
            if race.open and race.has_started:
                self._admission.charge_for_events(self._payer, sum(seat.n for seat in race.seats))
                self.games = {seat.number: await self._game_of(race, seat) for seat in race.seats}
        before, heard = self.race, self._seats
        self.race, self._seats = race, {seat.number: seat for seat in race.seats}
        for event in events:
            if event.seat not in heard or event.n > heard[event.seat].n:
                self._gather(race, event)
        for seat in race.seats:
            if race.open and race.has_started:
                self.games.setdefault(seat.number, opening(race.variant, race.seed))
            if seat.number in heard:
                _keep_if_ahead(seat, heard[seat.number])
        # What still does not fit came during this reading, and has asked for the next.
        self._early = [news for news in self._early if not self._apply(news) and self._next_reading]
        if before:
            self._announce(before, race)

    async def _game_of(self, race: Race, seat: Seat) -> Game:
        events = await self._db.read(read_events, seat.id) if seat.n else []
        return await fold_in_turns(race, events[: seat.n])

    def _announce(self, before: Race, race: Race) -> None:
        if race.version > before.version:
            self.flush()
            frames: dict[bool, bytes] = {}
            for watcher in list(self.watchers):
                seated = race.seat_of(watcher.player_id) is not None
                if seated not in frames:
                    frames[seated] = encode(RaceChanged(views.summary(race, watcher.player_id)))
                watcher.send(frames[seated])
        for watcher in list(self.watchers):
            watcher.race_changed(race, race.has_started and not before.has_started)

    def _apply(self, news: News) -> bool:
        """False if something is missing between what the feed knows and this."""
        race, seat = self.race, self._seats.get(news.events[0].seat)
        if race is None or seat is None or not race.has_started or news.events[0].n > seat.n + 1:
            return False
        for event in news.events:
            if event.n > seat.n:
                _, seat.n, seat.at_ms, _, seat.foundation, seat.status = event
                seat.time_ms = news.time_ms
                self._gather(race, event)
        return True

    def _gather(self, race: Race, event: SeatEvent) -> None:
        game = None
        if race.open:
            game = self.games.get(event.seat) or opening(race.variant, race.seed)
            self.games[event.seat] = game = game.after(Event(event.n, event.at_ms, event.move))
        if self.watchers:
            if not self._gathered:
                self._on_gathering(self)
            self._gathered.append(views.progress(race, event, game))


def _keep_if_ahead(read: Seat, heard: Seat) -> None:
    """News can overtake a reading."""
    if heard.id != read.id:
        return
    read.socket_number = max(read.socket_number, heard.socket_number)
    if heard.n > read.n:
        read.n, read.at_ms, read.status = heard.n, heard.at_ms, heard.status
        read.foundation, read.time_ms = heard.foundation, heard.time_ms
