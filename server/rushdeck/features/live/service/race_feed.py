"""One race as this process's watchers know it.

Every watcher is at the same point of the stream: a newcomer's `state` is made from the feed itself,
in the same step that adds them. So each event reaches each watcher once, by one or the other.
"""

import asyncio
from collections.abc import Callable
from typing import Protocol

from rushdeck import protocol
from rushdeck.features.live.service.race_topic import SeatEvents
from rushdeck.features.live.service.throttle import Throttle
from rushdeck.features.live.service.wire import encode, server_fault
from rushdeck.features.races.model import views
from rushdeck.features.races.model.game import Game, opening
from rushdeck.features.races.model.race import Race, Seat, SeatEvent
from rushdeck.features.races.service.folding import load_game, play_on
from rushdeck.features.races.store.event_log import read_new_events
from rushdeck.features.races.store.read import Fingerprint, load_race
from rushdeck.infra.db.database import Database, Unavailable
from rushdeck.infra.runtime import prices
from rushdeck.infra.runtime.budget import Budget
from rushdeck.infra.runtime.scheduler import Scheduler
from rushdeck.protocol import Event, Moved, Progress, RaceChanged, Refusal, SeatBoard

LARGE_RACE_SEATS = 20
"""A large race is slow to edit and to read. Moves that waited for the one go before the other."""

PayForState = Callable[[Race], Budget]
"""Charges a client for its `state`, and returns the budget that it came from."""


class Watcher(Protocol):
    player_id: str | None
    seat_number: int | None
    read_only: bool

    def send(self, frame: bytes) -> None: ...

    def race_changed(self, race: Race, just_started: bool) -> None:
        """Called after each read of the race. The `race` for a new status has been sent."""


class RaceFeed:
    def __init__(
        self,
        db: Database,
        scheduler: Scheduler,
        race_id: str,
        on_batch_started: Callable[["RaceFeed"], None],
    ) -> None:
        self._db, self._scheduler = db, scheduler
        self._on_batch_started = on_batch_started
        self._unpaid: list[PayForState] = []
        """The `hello`s that are waiting. One of them pays if the race has to be loaded."""
        self._boards: dict[int, SeatBoard] = {}
        self._summaries: dict[object, protocol.Race] = {}
        """By audience, until the race next changes."""
        self.race_id = race_id
        self.race: Race | None = None
        self.games: dict[int, Game] = {}
        """Each seat's game, in an open race."""
        self.own_games: dict[int, Game] = {}
        """The games of seats that have had a read-only socket. Only those sockets may see them."""
        self.watchers: dict[Watcher, None] = {}
        self.holders = 0
        self.is_stale = False
        self._seats: dict[int, Seat] = {}
        self._batch: list[Progress] = []
        self._own_batches: dict[int, list[Progress]] = {}
        self._out_of_order: list[SeatEvents] = []
        self._next_read: asyncio.Future[Refusal | None] | None = None
        self._is_reading = False
        self._owed_race: dict[Watcher, None] = {}
        """Who has yet to hear of the last change, longest waiting first."""
        self._race_messages = Throttle()

    def is_behind(self, stored: Fingerprint) -> bool:
        """Whether the database is ahead of this feed. False until its first read."""
        seats = self._seats.values()
        events, sockets = sum(s.n for s in seats), sum(s.socket_number for s in seats)
        return bool(
            self.race and stored.is_ahead_of(Fingerprint(self.race.version, events, sockets))
        )

    def boards(self) -> list[SeatBoard]:
        """Every seat's, in an open race. Each is built once for all the watchers."""
        for number, game in self.games.items():
            if number not in self._boards or self._boards[number].n != game.n:
                self._boards[number] = views.seat_board(number, game)
        return [self._boards[number] for number in sorted(self.games)]

    def summary(self, viewer: str | None) -> protocol.Race:
        """Built once for all the watchers who get the same one, since it has every seat."""
        assert self.race is not None
        audience = views.audience(self.race, viewer)
        if audience not in self._summaries:
            self._summaries[audience] = views.summary(self.race, viewer)
        return self._summaries[audience]

    def add(self, watcher: Watcher) -> None:
        """Add a watcher. The caller must send it a `state` without yielding first."""
        self.flush()
        self.watchers[watcher] = None

    async def follow_seat(self, budget: Budget, race: Race, seat: Seat) -> None:
        """Load the seat's game into `own_games`, where each event then keeps it current."""
        game = opening(race.variant, race.seed)
        while seat.number not in self.own_games:
            if (n := self._seats[seat.number].n) == game.n:
                self.own_games[seat.number] = game
            else:
                budget.charge(prices.playing_events(n - game.n))
                game = await play_on(self._db, budget, game, seat.id, n)

    def apply(self, new: SeatEvents) -> None:
        if not self._try_apply(new):
            self._out_of_order.append(new)
            self.refresh_soon()
        elif len(self._batch) >= len(self.watchers):
            self.flush()  # Batching would save little, and now it shares a write with the acks.

    def flush(self) -> None:
        batch, self._batch = self._batch, []
        if not batch:
            return
        movers = {event.seat for event in batch}
        everything = encode(Moved(batch))
        own_batches, self._own_batches = self._own_batches, {}
        for watcher in list(self.watchers):
            own = watcher.seat_number
            if own not in movers:
                watcher.send(everything)
                continue
            events = [event for event in batch if event.seat != own] if len(movers) > 1 else []
            if watcher.read_only and own in own_batches:
                events += own_batches[own]
            elif watcher.read_only:
                self.refresh_soon()  # It has missed the news that its player was dealt in.
            if events:
                watcher.send(encode(Moved(events)))

    def refresh_soon(self) -> asyncio.Future[Refusal | None]:
        """Schedule a read that begins after this call. Concurrent callers share one."""
        if self._next_read is None:
            self._next_read = asyncio.get_running_loop().create_future()
        if not self._is_reading:
            self._is_reading = True
            self._scheduler.spawn(self._read_until_fresh())
        return self._next_read

    async def refresh(self, pay: PayForState) -> Race:
        self._unpaid.append(pay)
        try:
            if failure := await asyncio.shield(self.refresh_soon()):
                raise failure
            assert self.race is not None
            if pay in self._unpaid:
                pay(self.race)
            return self.race
        finally:
            if pay in self._unpaid:
                self._unpaid.remove(pay)

    async def _read_until_fresh(self) -> None:
        try:
            while self._next_read:
                if len(self._seats) > LARGE_RACE_SEATS:
                    await self._db.give_way()
                read, self._next_read = self._next_read, None
                failure: Refusal | None = Unavailable()
                try:
                    await self._read()
                    failure = None
                except Refusal as refusal:
                    failure = refusal
                    self._out_of_order.clear()
                except Exception:
                    failure = server_fault()
                    raise
                finally:
                    self.is_stale = failure is not None
                    read.set_result(failure)
        finally:
            self._is_reading = False

    async def _read(self) -> None:
        if self.race:
            known = {number: seat.n for number, seat in self._seats.items()}
            race, events = await self._db.read_quick(read_new_events, self.race_id, known)
        elif self._unpaid:
            race, events = await self._load(), []
        else:
            return  # Nobody has said hello yet.
        before, applied = self.race, self._seats
        self._summaries.clear()
        self.race, self._seats = race, {seat.number: seat for seat in race.seats}
        for event in events:
            if event.seat not in applied or event.n > applied[event.seat].n:
                self._add_to_batch(race, event)
        for seat in race.seats:
            if race.open and race.has_started:
                self.games.setdefault(seat.number, opening(race.variant, race.seed))
            if seat.number in applied:
                _keep_if_ahead(seat, applied[seat.number])
        # Keep events that still follow a gap only if another read will come to fill it.
        self._out_of_order = [
            new for new in self._out_of_order if not self._try_apply(new) and self._next_read
        ]
        if before:
            self._announce(before, race)

    async def _load(self) -> Race:
        race = await self._db.read_quick(load_race, self.race_id)
        if race.open and race.has_started:
            budget = self._pay_for_loading(race)
            self.games = {
                seat.number: await load_game(self._db, budget, race, seat.id, seat.n)
                for seat in race.seats
            }
        return race

    def _pay_for_loading(self, race: Race) -> Budget:
        """Charge the first who can pay, so that a spectator in debt keeps nobody else out.

        Their `state` is paid for first, since the loading may leave them in debt.
        """
        failure: Refusal = Unavailable()
        for pay in self._unpaid:
            try:
                budget = pay(race)
                budget.charge(prices.playing_events(sum(seat.n for seat in race.seats)))
            except Refusal as refusal:
                failure = refusal
            else:
                self._unpaid.remove(pay)
                return budget
        raise failure

    def _announce(self, before: Race, race: Race) -> None:
        if race.version > before.version:
            self._owed_race |= self.watchers
            self._race_messages.send(self._send_race, is_urgent=race.status != before.status)
        for watcher in list(self.watchers):
            watcher.race_changed(race, race.has_started and not before.has_started)

    def _send_race(self, enough: float) -> int:
        """Stops after `enough` bytes, and returns the bytes sent."""
        assert self.race is not None
        self.flush()
        race, frames, size = self.race, dict[object, bytes](), 0
        for watcher in list(self._owed_race):
            if size >= enough:
                break
            del self._owed_race[watcher]
            if watcher not in self.watchers:
                continue
            audience = views.audience(race, watcher.player_id)
            if audience not in frames:
                frames[audience] = encode(RaceChanged(self.summary(watcher.player_id)))
            watcher.send(frames[audience])
            size += len(frames[audience])
        return size

    def _try_apply(self, new: SeatEvents) -> bool:
        """Apply the events, or return False if there is a gap before them."""
        race, seat = self.race, self._seats.get(new.events[0].seat)
        if race is None or seat is None or not race.has_started or new.events[0].n > seat.n + 1:
            return False
        for event in new.events:
            if event.n > seat.n:
                _, seat.n, seat.at_ms, _, seat.foundation, seat.status = event
                seat.time_ms = new.time_ms
                self._summaries.clear()
                self._add_to_batch(race, event)
        return True

    def _add_to_batch(self, race: Race, event: SeatEvent) -> None:
        game = None
        if race.open:
            game = self.games.get(event.seat) or opening(race.variant, race.seed)
            self.games[event.seat] = game = game.after(Event(event.n, event.at_ms, event.move))
        if own := self.own_games.get(event.seat):
            self.own_games[event.seat] = own = own.after(Event(event.n, event.at_ms, event.move))
        if self.watchers:
            if own:
                self._own_batches.setdefault(event.seat, []).append(views.own_progress(event, own))
            if not self._batch:
                self._on_batch_started(self)
            self._batch.append(views.progress(race, event, game))


def _keep_if_ahead(read: Seat, applied: Seat) -> None:
    """Published events can be newer than a read that was already running."""
    if applied.id != read.id:
        return
    read.socket_number = max(read.socket_number, applied.socket_number)
    if applied.n > read.n:
        read.n, read.at_ms, read.status = applied.n, applied.at_ms, applied.status
        read.foundation, read.time_ms = applied.foundation, applied.time_ms
