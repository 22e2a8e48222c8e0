"""This process's sockets: how many there may be, and whether their tokens are still good."""

from collections import Counter
from collections.abc import Iterator

from rushdeck.domain.identifiers import is_id
from rushdeck.domain.race import no_such_race
from rushdeck.protocol import CloseCode, ErrorCode, Refusal
from rushdeck.service import metrics
from rushdeck.service.core import Core
from rushdeck.service.feeds import Feeds
from rushdeck.service.players import Players
from rushdeck.service.races import Races
from rushdeck.service.rates import MessageRates
from rushdeck.service.seats import Seats
from rushdeck.service.session import Session, Wire, turn_away
from rushdeck.service.timekeeper import Timekeeper
from rushdeck.store.database import Unavailable
from rushdeck.store.players import access_changed_since

RECHECK_OVERLAP_MS = 5000
"""A revocation is stamped before it commits, so each look reaches back before the last."""


class Sessions:
    def __init__(
        self, core: Core, players: Players, races: Races, seats: Seats, timekeeper: Timekeeper
    ) -> None:
        self.core, self.races, self.seats = core, races, seats
        self.feeds = Feeds(core)
        self.message_rates = MessageRates(core.clock, core.limits)
        self._players, self._timekeeper = players, timekeeper
        self._open: dict[Session, None] = {}
        self._awaiting_hello: dict[Session, int] = {}
        self._by_address: Counter[str] = Counter()
        self._by_player: dict[str, list[Session]] = {}
        self._checked_at = core.clock.now()
        timekeeper.connected = self._matchmade_players
        core.every(1, self._close_the_silent)
        core.every(1, self._close_the_revoked)

    def __len__(self) -> int:
        return len(self._open)

    def open(self, wire: Wire, race_id: str, address: str) -> Session:
        limits = self.core.limits
        if not is_id(race_id):
            raise no_such_race()
        if self.core.draining or len(self._open) >= limits.max_sockets:
            raise Refusal(ErrorCode.UNAVAILABLE, "The server can take no more sockets just now.")
        if self._by_address[address] >= limits.max_sockets_per_address:
            raise Refusal(ErrorCode.RATE_LIMITED, "Too many sockets are open from this address.")
        session = Session(self, wire, self.feeds.hold(race_id, address), address)
        self._open[session] = None
        self._awaiting_hello[session] = self.core.clock.now() + limits.hello_timeout_s * 1000
        self._by_address[address] += 1
        metrics.sockets.inc()
        return session

    async def greet(self, session: Session, token: str | None) -> None:
        """Find out who is there. A later `hello` with no token keeps the earlier one's."""
        is_first = self._awaiting_hello.pop(session, None) is not None
        await self.core.turnstile.go_through()
        if token is not None:
            player_id = (await self._players.authenticate(token)).player.id
            if session.player_id != player_id and not session.has_ended:
                self._identify(session, player_id)
            session.token = token
        if is_first and not session.has_ended:
            await self.feeds.follow(session.feed)

    def admit_spectator(self, session: Session) -> None:
        watchers = session.feed.watchers
        if session in watchers:
            return
        self.core.admit_new_work()
        if len(watchers) >= self.core.limits.max_sockets_per_race:
            raise Refusal(ErrorCode.RATE_LIMITED, "This race has all the spectators it can take.")

    def forget(self, session: Session) -> None:
        del self._open[session]
        self._awaiting_hello.pop(session, None)
        self._by_address[session.address] -= 1
        if not self._by_address[session.address]:
            del self._by_address[session.address]
        self._disown(session)
        self.feeds.release(session.feed)
        metrics.sockets.dec()

    def close_all(self) -> None:
        self.feeds.flush()
        for session in list(self._open):
            session.wire.close(CloseCode.RESTARTING)

    def _identify(self, session: Session, player_id: str) -> None:
        theirs = self._by_player.get(player_id, [])
        if len(theirs) >= self.core.limits.max_sockets_per_player:
            raise Refusal(ErrorCode.RATE_LIMITED, "You have too many sockets open.")
        self._disown(session)
        self._by_player[player_id] = [*theirs, session]
        session.player_id = player_id

    def _disown(self, session: Session) -> None:
        if session.player_id is not None:
            self._timekeeper.saw(session.player_id)
            self._by_player[session.player_id].remove(session)
            if not self._by_player[session.player_id]:
                del self._by_player[session.player_id]

    def _matchmade_players(self) -> Iterator[str]:
        for session in self._open:
            race = session.feed.race
            if session.player_id and race and race.policy.needs_presence and not race.finished_at:
                yield session.player_id

    async def _close_the_silent(self) -> None:
        now, limit_s = self.core.clock.now(), self.core.limits.hello_timeout_s
        for session in [s for s, deadline in self._awaiting_hello.items() if now >= deadline]:
            refusal = Refusal(ErrorCode.TOO_SLOW, f"A socket must say hello within {limit_s} s.")
            turn_away(session.wire, refusal)

    async def _close_the_revoked(self) -> None:
        now = self.core.clock.now()
        if self._by_player:
            since = self._checked_at - RECHECK_OVERLAP_MS
            for player_id in await self.core.db.glance(access_changed_since, since):
                for session in list(self._by_player.get(player_id, [])):
                    await self._recheck(session)
        self._checked_at = now

    async def _recheck(self, session: Session) -> None:
        try:
            await self._players.authenticate(session.token or "")
        except Unavailable:
            raise
        except Refusal as refusal:
            turn_away(session.wire, refusal)
