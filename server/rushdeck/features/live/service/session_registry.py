"""This process's sockets: how many there may be, whose they are, and if their tokens still work.

It knows nothing of races, so any kind of socket can count against the same limits.
"""

from collections import Counter
from typing import Protocol

from rushdeck.features.live.service.wire import Wire, refuse_and_close
from rushdeck.features.players.service.players import Caller, Players
from rushdeck.features.players.service.presence import Presence
from rushdeck.features.players.store.players import access_changed_since
from rushdeck.infra.db.database import Database, Unavailable
from rushdeck.infra.runtime import metrics
from rushdeck.infra.runtime.admission import Admission
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.limits import Limits
from rushdeck.infra.runtime.scheduler import Scheduler
from rushdeck.protocol import CloseCode, ErrorCode, Refusal

RECHECK_OVERLAP_MS = 5000
"""A revocation is stamped before it commits, so each check overlaps the one before."""


class RegisteredSession(Protocol):
    wire: Wire
    address: str
    player_id: str | None
    token: str | None
    read_only: bool
    is_sign_of_life: bool
    """Whether its coming and going keeps the player's place in a match."""


class SessionRegistry:
    def __init__(
        self,
        db: Database,
        clock: Clock,
        limits: Limits,
        scheduler: Scheduler,
        admission: Admission,
        players: Players,
        presence: Presence,
    ) -> None:
        self._db, self._clock, self._limits = db, clock, limits
        self._admission, self._players, self._presence = admission, players, presence
        self._open: dict[RegisteredSession, None] = {}
        self._awaiting_hello: dict[RegisteredSession, int] = {}
        self._by_address: Counter[str] = Counter()
        self._by_player: dict[str, list[RegisteredSession]] = {}
        self._checked_at = clock.now()
        scheduler.every(1, self._close_silent)
        scheduler.every(1, self._close_revoked)

    def __len__(self) -> int:
        return len(self._open)

    def require_room(self, address: str) -> None:
        limits = self._limits
        if self._admission.is_closed or len(self._open) >= limits.max_sockets:
            raise Refusal(ErrorCode.UNAVAILABLE, "The server can take no more sockets just now.")
        if self._by_address[address] >= limits.max_sockets_per_address:
            raise Refusal(ErrorCode.RATE_LIMITED, "Too many sockets are open from this address.")

    def add(self, session: RegisteredSession) -> None:
        timeout_ms = self._limits.hello_timeout_s * 1000
        self._open[session] = None
        self._awaiting_hello[session] = self._clock.steady() + timeout_ms
        self._by_address[session.address] += 1
        metrics.sockets.inc()

    async def greet(self, session: RegisteredSession, token: str | None) -> None:
        """Handle a `hello`. A later one with no token keeps the earlier one's player."""
        self._awaiting_hello.pop(session, None)
        await self._admission.queue.wait()
        if token is not None:
            caller = await self._authenticate(session, token)
            is_same = (session.player_id, session.read_only) == (caller.player.id, caller.read_only)
            if not is_same and session in self._open:
                self._identify(session, caller)
            session.token = token

    def remove(self, session: RegisteredSession) -> None:
        del self._open[session]
        self._awaiting_hello.pop(session, None)
        self._by_address[session.address] -= 1
        if not self._by_address[session.address]:
            del self._by_address[session.address]
        self._detach_player(session)
        metrics.sockets.dec()

    def close_all(self) -> None:
        for session in list(self._open):
            session.wire.close(CloseCode.RESTARTING)

    async def _authenticate(self, session: RegisteredSession, token: str) -> Caller:
        return await self._players.authenticate(token, is_sign_of_life=session.is_sign_of_life)

    def _identify(self, session: RegisteredSession, caller: Caller) -> None:
        """Read-only sockets are counted apart, so that they cannot keep their player out."""
        player_id = caller.player.id
        alike = [s for s in self._by_player.get(player_id, []) if s.read_only == caller.read_only]
        if len(alike) >= self._limits.max_sockets_per_player:
            raise Refusal(ErrorCode.RATE_LIMITED, "You have too many sockets open.")
        self._detach_player(session)
        self._by_player.setdefault(player_id, []).append(session)
        session.player_id, session.read_only = player_id, caller.read_only

    def _detach_player(self, session: RegisteredSession) -> None:
        if session.player_id is not None:
            if session.is_sign_of_life and not session.read_only:
                self._presence.saw(session.player_id)
            self._by_player[session.player_id].remove(session)
            if not self._by_player[session.player_id]:
                del self._by_player[session.player_id]

    async def _close_silent(self) -> None:
        now, limit_s = self._clock.steady(), self._limits.hello_timeout_s
        for session in [s for s, deadline in self._awaiting_hello.items() if now >= deadline]:
            refusal = Refusal(ErrorCode.TOO_SLOW, f"A socket must say hello within {limit_s} s.")
            refuse_and_close(session.wire, refusal)

    async def _close_revoked(self) -> None:
        now = self._clock.now()
        if self._by_player:
            since = min(self._checked_at, now) - RECHECK_OVERLAP_MS
            for player_id in await self._db.read_quick(access_changed_since, since):
                for session in list(self._by_player.get(player_id, [])):
                    await self._recheck(session)
        self._checked_at = now

    async def _recheck(self, session: RegisteredSession) -> None:
        try:
            await self._authenticate(session, session.token or "")
        except Unavailable:
            raise
        except Refusal as refusal:
            refuse_and_close(session.wire, refusal)
