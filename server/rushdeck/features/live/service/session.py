"""One socket's conversation with one race."""

from __future__ import annotations

import asyncio
from collections import deque
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import TypeAlias, assert_never

from rushdeck.features.connections.model import Place
from rushdeck.features.connections.service.connections import Connections
from rushdeck.features.live.service.feed_registry import FeedRegistry
from rushdeck.features.live.service.race_feed import RaceFeed
from rushdeck.features.live.service.seat import LiveSeat, SubmittedMove
from rushdeck.features.live.service.seat_cache import SeatCache
from rushdeck.features.live.service.session_registry import SessionRegistry
from rushdeck.features.live.service.wire import Wire, encode, refuse_and_close, server_fault
from rushdeck.features.players.service.players import payer_of, read_only
from rushdeck.features.races.model import views
from rushdeck.features.races.model.game import Game, opening
from rushdeck.features.races.model.race import Race, Seat, no_such_race, not_seated
from rushdeck.features.races.service.races import Races
from rushdeck.infra.common.identifiers import is_id
from rushdeck.infra.runtime import prices
from rushdeck.infra.runtime.admission import Admission
from rushdeck.infra.runtime.budget import Budget
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.limits import Limits
from rushdeck.infra.runtime.rate_limits import Bucket, MessageRates
from rushdeck.infra.runtime.scheduler import Scheduler
from rushdeck.protocol import (
    Ack,
    ClientMessage,
    CloseCode,
    Error,
    ErrorCode,
    Hello,
    MakeMove,
    Ready,
    Refusal,
    Rejected,
    Resign,
)

QUERY_COST = 5
"""A message that is not a move costs the database more, so it counts as this many."""
MAX_OVER_RATE = 200
"""Messages over the rate that are refused one by one before the socket is closed."""


class _Resync:
    """The seat or its game has changed, so the client is owed a `state`."""


_Pending: TypeAlias = Hello | Ready | Resign | SubmittedMove | _Resync


@dataclass(frozen=True, kw_only=True)
class RaceSessions:
    """Opens sessions on races, and holds what they all use."""

    clock: Clock
    limits: Limits
    scheduler: Scheduler
    admission: Admission
    registry: SessionRegistry
    message_rates: MessageRates
    feeds: FeedRegistry
    seats: SeatCache
    races: Races
    connections: Connections

    def open(self, wire: Wire, race_id: str, address: str) -> Session:
        if not is_id(race_id):
            raise no_such_race()
        self.registry.require_room(address)
        session = Session(self, wire, self.feeds.hold(race_id), address)
        self.registry.add(session)
        return session


class Session:
    is_sign_of_life = True

    def __init__(self, sessions: RaceSessions, wire: Wire, feed: RaceFeed, address: str) -> None:
        self._sessions = sessions
        self.wire, self.feed, self.address = wire, feed, address
        self.send = wire.send
        self.token: str | None = None
        self.player_id: str | None = None
        self.seat_number: int | None = None
        self.rejected_at: int | None = None
        self.has_ended = self.is_over_rate = self.read_only = False
        self._shown: tuple[int | None, bool] = None, False
        """For a read-only token, what `_own_view` gave at the last `state`."""
        self._seat: LiveSeat | None = None
        self._place: Place | None = None
        self._socket_number = 0
        self._pending: deque[_Pending] | None = None
        """The messages waiting behind the one being handled. None while idle."""
        limits, now = sessions.limits, sessions.clock.steady()
        self._rate = sessions.message_rates.for_new_socket(address)
        self._address_rate = sessions.message_rates.for_address(address)
        self._over_rate_allowance = Bucket(limits.messages_per_s / 10, MAX_OVER_RATE, now)

    def receive(self, message: ClientMessage) -> None:
        if self.has_ended or self._sessions.admission.is_closed:
            return
        seat, pending = self._seat, self._pending
        unanswered = (seat.unanswered if seat else 0) + (len(pending) if pending else 0)
        if unanswered >= self._sessions.limits.max_unanswered:
            self._close_over_limit("Too many messages are waiting for their answers.")
        elif isinstance(message, MakeMove):
            submitted = SubmittedMove(self, message.n, message.move, not self.within_rate())
            if seat and pending is None:
                seat.submit(submitted)
            else:
                self._enqueue(submitted)
        elif self.within_rate(QUERY_COST):
            self._enqueue(message)
        else:
            self.refuse(Refusal(ErrorCode.RATE_LIMITED, "Too many messages. Slow down."))

    def within_rate(self, cost: int = 1) -> bool:
        """Count a frame, and close the socket if it keeps going over."""
        now = self._sessions.clock.steady()
        cost = min(cost, self._sessions.limits.message_burst)
        self.is_over_rate = not (self._rate.take(now, cost) and self._address_rate.take(now, cost))
        if not self.is_over_rate:
            return True
        rates = self._sessions.message_rates
        if not (self._over_rate_allowance.take(now) and rates.tolerates_excess(self.address)):
            rates.note_flood(self.address)
            self._close_over_limit("Too many messages, for too long.")
        return False

    def refuse(self, refusal: Refusal) -> None:
        self.send(encode(Error(refusal.code, refusal.message)))

    def answer(self, message: Ack | Rejected) -> None:
        self.wire.cork()  # The same commit may bring more answers, and rivals' moves.
        self.send(encode(message))

    def race_changed(self, race: Race, just_started: bool) -> None:
        seat = race.seat_of(self.player_id)
        if self.read_only:
            if just_started or self._own_view(race) != self._shown:
                self._enqueue(_Resync())
        elif not self._holds(seat):
            self._enqueue(_Resync())
        elif seat and seat.socket_number > self._socket_number:
            self.wire.close(CloseCode.TAKEN_OVER)
        elif just_started and seat and (seat.n or seat.awaits_board):
            self._enqueue(_Resync())
        elif just_started:
            if seat and self._seat:
                self._seat.begin(race, seat.number)
            self._send_state(race, opening(race.variant, race.seed))

    def end(self) -> None:
        if not self.has_ended:
            self.has_ended = True
            self.feed.watchers.pop(self, None)
            self._sessions.registry.remove(self)
            self._sessions.feeds.release(self.feed)
            self._leave_seat()

    def _close_over_limit(self, message: str) -> None:
        refuse_and_close(self.wire, Refusal(ErrorCode.RATE_LIMITED, message))

    def _enqueue(self, item: _Pending) -> None:
        if self._pending is None:
            self._pending = deque()
            self._sessions.scheduler.spawn(self._drain(self._pending))
        self._pending.append(item)

    async def _drain(self, pending: deque[_Pending]) -> None:
        try:
            while pending and not self.has_ended:
                item = pending.popleft()
                try:
                    await self._handle(item)
                except Refusal as refusal:
                    if isinstance(item, Hello | _Resync):
                        refuse_and_close(self.wire, refusal)
                    else:
                        self.refuse(refusal)
        except BaseException as failure:
            if isinstance(failure, Exception):
                self.refuse(server_fault())
            self.wire.close(CloseCode.TRY_LATER)
            raise
        finally:
            self._pending = None

    async def _handle(self, item: _Pending) -> None:
        match item:
            case Hello():
                await self._greet(item.token)
            case _Resync():
                await self._sync(self._require_hello())
            case SubmittedMove():
                seat, _ = self._require_seat()
                seat.submit(item)
            case Ready():
                _, player_id = self._require_seat()
                async with self._pay_for_edit():
                    await self._sessions.admission.pace(self.address, in_play=True, writes=True)
                    await self._sessions.races.ready(self.feed.race_id, player_id)
            case Resign():
                seat, player_id = self._require_seat()
                await seat.current()  # Moves sent before a resignation still count.
                async with self._pay_for_edit():
                    await self._sessions.races.resign(self.feed.race_id, player_id)
            case _:
                assert_never(item)

    async def _greet(self, token: str | None) -> None:
        sessions = self._sessions
        async with sessions.admission.in_progress(self.address, in_play=True):
            await sessions.registry.greet(self, token)
        # A spectator who is being paced must not hold a place that a player needs.
        race = self.feed.race
        is_seated = bool(race.seat_of(self.player_id) if race else self.player_id)
        in_play = is_seated and not self.read_only
        async with sessions.admission.in_progress(self.address, in_play=in_play):
            await sessions.admission.pace(self.address, in_play=in_play, writes=False)
            if self in self.feed.watchers:
                sessions.admission.requests.spend(self.address)  # The first came with the socket.
            elif not self.has_ended:
                await sessions.feeds.follow(self.feed)
            await self._sync(await self.feed.refresh(self._pay_for_state))
        self.rejected_at = None

    def _pay_for_state(self, race: Race) -> Budget:
        seat, seats = None if self.read_only else race.seat_of(self.player_id), len(race.seats)
        budget = self._budget(in_play=seat is not None)
        boards = seats if race.open and race.has_started else 0
        budget.charge(prices.describing(seats=seats, boards=boards))
        if seat:
            self._sessions.seats.pay_for_loading(budget, seat.id, seat.n)
        return budget

    def _pay_for_edit(self) -> AbstractAsyncContextManager[None]:
        """Charge as for the same request over REST, and return its place to hold."""
        seats = len(self._require_hello().seats)
        self._budget(in_play=True).charge(1 + prices.describing(seats=seats))
        return self._sessions.admission.in_progress(self.address, in_play=True)

    def _budget(self, *, in_play: bool) -> Budget:
        payer = payer_of(self.player_id, read_only=self.read_only)
        return self._sessions.admission.budget(self.address, payer, self._is_gone, in_play=in_play)

    async def _is_gone(self) -> bool:
        """Others may be waiting for the feed that this session pays to load."""
        return not self.feed.holders

    def _require_hello(self) -> Race:
        if self.feed.race is None or self not in self.feed.watchers:
            raise Refusal(ErrorCode.BAD_MESSAGE, "Say hello first.")
        return self.feed.race

    def _require_seat(self) -> tuple[LiveSeat, str]:
        """The seat, and its player's id."""
        self._require_hello()
        if self.read_only:
            raise read_only()
        if self._seat is None or self.player_id is None:
            raise not_seated()
        return self._seat, self.player_id

    async def _sync(self, race: Race) -> None:
        """Take the player's seat, if they have one, and send a `state`."""
        if self.read_only:
            return await self._sync_read_only(race)
        while not self.has_ended:
            seat = race.seat_of(self.player_id)
            if not self._holds(seat):
                await self._take(seat)
            was_started = race.has_started
            game = None
            if self._seat and was_started and not (game := await self._seat.current()):
                # The attempt is void, which the feed may have yet to read.
                await asyncio.shield(self.feed.refresh_soon())
            race = self.feed.race or race
            if self._holds(race.seat_of(self.player_id)) and race.has_started == was_started:
                break
        if self.has_ended:
            return
        if self._seat is None and self not in self.feed.watchers:
            self._admit_spectator()
        self._send_state(race, game)
        if seat := race.seat_of(self.player_id):
            seat.socket_number = max(seat.socket_number, self._socket_number)
            for watcher in list(self.feed.watchers):
                if watcher.seat_number == seat.number:
                    watcher.race_changed(race, just_started=False)

    async def _sync_read_only(self, race: Race) -> None:
        """Send the player's `state`, and leave their seat alone."""
        self._leave_seat()
        if self not in self.feed.watchers:
            self._admit_spectator()
        if (seat := race.seat_of(self.player_id)) and race.has_dealt(seat):
            await self.feed.follow_seat(self._budget(in_play=False), race, seat)
        if not self.has_ended:
            race = self.feed.race or race
            self._shown = number, _ = self._own_view(race)
            self._send_state(race, None if number is None else self.feed.own_games.get(number))

    def _own_view(self, race: Race) -> tuple[int | None, bool]:
        """The seat's number, and whether it has a board. Nobody sees one before its player does."""
        seat = race.seat_of(self.player_id)
        return (seat.number, race.has_dealt(seat)) if seat else (None, False)

    def _admit_spectator(self) -> None:
        self._sessions.admission.admit_new_work()
        if len(self.feed.watchers) >= self._sessions.limits.max_sockets_per_race:
            raise Refusal(ErrorCode.RATE_LIMITED, "This race has all the spectators it can take.")

    async def _take(self, seat: Seat | None) -> None:
        number = await self._sessions.seats.take_over(self.feed.race_id, seat) if seat else 0
        self._leave_seat()
        if seat and not self.has_ended:
            self._seat, self._socket_number = self._sessions.seats.hold(seat.id), number
            seat.socket_number = max(seat.socket_number, number)
            if seat.player_id and not (self.feed.race and self.feed.race.is_over):
                self._place = Place(seat.player_id, self.feed.race_id)
                self._sessions.connections.opened(self._place)

    def _holds(self, seat: Seat | None) -> bool:
        return (seat.id if seat else None) == (self._seat.id if self._seat else None)

    def _leave_seat(self) -> None:
        if self._seat:
            self._sessions.seats.release(self._seat)
            self._seat = None
        if self._place:
            was_searching = self.feed.race is not None and self.feed.race.is_search
            self._sessions.connections.closed(self._place, was_searching=was_searching)
            self._place = None

    def _send_state(self, race: Race, game: Game | None) -> None:
        self.feed.add(self)
        feed, viewer, now = self.feed, self.player_id, self._sessions.clock.now()
        state = views.state(race, viewer, game, feed.boards(), now, feed.summary(viewer))
        self.seat_number = state.seat
        self.send(encode(state))
