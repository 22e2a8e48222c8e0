"""One socket's conversation with its player's inbox."""

from __future__ import annotations

from dataclasses import dataclass

from rushdeck.features.connections.model import Place
from rushdeck.features.connections.service.connections import Connections
from rushdeck.features.inbox.service.inbox_feed import InboxFeed
from rushdeck.features.inbox.service.inboxes import Inboxes
from rushdeck.features.live.service.session import QUERY_COST
from rushdeck.features.live.service.session_registry import SessionRegistry
from rushdeck.features.live.service.wire import Wire, encode, refuse_and_close
from rushdeck.features.players.service.players import payer_of
from rushdeck.infra.runtime.admission import Admission
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.limits import Limits
from rushdeck.infra.runtime.rate_limits import MessageRates
from rushdeck.infra.runtime.scheduler import Scheduler
from rushdeck.protocol import ClientMessage, CloseCode, Error, ErrorCode, Hello, Refusal


@dataclass(frozen=True, kw_only=True)
class InboxSessions:
    """Opens sessions on inboxes, and holds what they all use."""

    clock: Clock
    limits: Limits
    scheduler: Scheduler
    admission: Admission
    registry: SessionRegistry
    message_rates: MessageRates
    connections: Connections
    inboxes: Inboxes
    feed: InboxFeed

    def open(self, wire: Wire, address: str) -> InboxSession:
        self.registry.require_room(address)
        session = InboxSession(self, wire, address)
        self.registry.add(session)
        return session


class InboxSession:
    is_sign_of_life = False

    def __init__(self, sessions: InboxSessions, wire: Wire, address: str) -> None:
        self._sessions = sessions
        self.wire, self.address = wire, address
        self.token: str | None = None
        self.player_id: str | None = None
        self.has_ended = self.is_over_rate = self.read_only = False
        self._following: str | None = None
        self._place: Place | None = None
        self._hello: Hello | None = None
        """The latest that has yet to be handled. One answer serves for any before it."""
        self._is_greeting = False
        self._rate = sessions.message_rates.for_new_socket(address)

    def receive(self, message: ClientMessage) -> None:
        if self.has_ended or not self.within_rate(QUERY_COST):
            return
        if not isinstance(message, Hello):
            self.refuse(Refusal(ErrorCode.BAD_MESSAGE, "The inbox takes no message but hello."))
            return
        self._hello = message
        if not self._is_greeting:
            self._is_greeting = True
            self._sessions.scheduler.spawn(self._drain())

    def within_rate(self, cost: int = 1) -> bool:
        """Count a frame. No client needs many here, so the first one too many closes the socket."""
        sessions = self._sessions
        now, cost = sessions.clock.steady(), min(cost, sessions.limits.message_burst)
        shared = sessions.message_rates.for_address(self.address)
        if self._rate.take(now, cost) and shared.take(now, cost):
            return True
        self.is_over_rate = True
        sessions.message_rates.note_flood(self.address)
        refuse_and_close(self.wire, Refusal(ErrorCode.RATE_LIMITED, "Too many messages."))
        return False

    def refuse(self, refusal: Refusal) -> None:
        self.send(encode(Error(refusal.code, refusal.message)))

    def send(self, frame: bytes) -> None:
        self.wire.send(frame)

    def end(self) -> None:
        if not self.has_ended:
            self.has_ended = True
            self._unfollow()
            self._be_at(None)
            self._sessions.registry.remove(self)

    async def _drain(self) -> None:
        try:
            while self._hello and not self.has_ended:
                hello, self._hello = self._hello, None
                await self._greet(hello.token)
        except Refusal as refusal:
            refuse_and_close(self.wire, refusal)
        except BaseException:
            self.wire.close(CloseCode.TRY_LATER)
            raise
        finally:
            self._is_greeting = False

    async def _greet(self, token: str | None) -> None:
        sessions = self._sessions
        sessions.admission.admit_new_work()
        if self._following:
            sessions.admission.requests.spend(self.address)  # The first came with the socket.
        async with sessions.admission.in_progress(self.address, in_play=False):
            await sessions.registry.greet(self, token)
            if (player_id := self.player_id) is None:
                raise Refusal(ErrorCode.UNAUTHORIZED, "The inbox needs a token in its hello.")
            payer = payer_of(player_id, read_only=self.read_only)
            budget = sessions.admission.budget(self.address, payer, self._is_gone)
            await sessions.inboxes.pay_for(budget, player_id)
        if self.has_ended:
            return
        if self._following != player_id:
            self._unfollow()
            self._following = player_id
        self._be_at(None if self.read_only else Place(player_id))
        sessions.feed.follow(player_id, self)

    async def _is_gone(self) -> bool:
        return self.has_ended

    def _be_at(self, place: Place | None) -> None:
        """A place makes its player `online`."""
        if place != self._place:
            if self._place:
                self._sessions.connections.closed(self._place)
            if place:
                self._sessions.connections.opened(place)
            self._place = place

    def _unfollow(self) -> None:
        if self._following is not None:
            self._sessions.feed.unfollow(self._following, self)
            self._following = None
