"""Signing up guests, and authenticating tokens."""

from random import Random

from rushdeck.features.players.model.names import clean_name
from rushdeck.features.players.model.secrets import SERVICE_KEY_PREFIX, new_read_token, stored_hash
from rushdeck.features.players.service.presence import Presence
from rushdeck.features.players.store import names
from rushdeck.features.players.store.players import (
    Bearer,
    NewToken,
    add_player,
    find_bearer,
    store_seen_at,
)
from rushdeck.infra.common.batches import batches_of
from rushdeck.infra.common.identifiers import new_id, new_token
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.limits import Limits
from rushdeck.infra.runtime.rate_limits import RateLimiter
from rushdeck.infra.runtime.scheduler import Scheduler
from rushdeck.protocol import Credentials, ErrorCode, NewPlayer, Player, Refusal, Site

SEEN_PRECISION_MS = 3_600_000
SEEN_PER_WRITE = 200
BACKFILL_PAUSE_MS = 50

Caller = Bearer
"""A player whose token is good."""


def viewer_of(caller: Caller | None) -> str | None:
    return caller.player.id if caller else None


def payer_of(player_id: str | None, *, read_only: bool) -> str | None:
    """Read-only tokens have an allowance of their own, so they cannot use up their player's."""
    return f"{player_id} reading" if read_only else player_id


def read_only() -> Refusal:
    return Refusal(ErrorCode.FORBIDDEN, "A read-only token cannot do this.")


def require_moderator(caller: Caller) -> None:
    """A service key can get a token of any of its players, so that alone must not do."""
    if not caller.is_moderator:
        raise Refusal(ErrorCode.FORBIDDEN, "Only this server's moderators can do that.")
    if caller.is_from_service:
        message = "You came in through another site. To moderate, sign in with your password."
        raise Refusal(ErrorCode.FORBIDDEN, message)


class Players:
    def __init__(
        self,
        db: Database,
        clock: Clock,
        random: Random,
        limits: Limits,
        scheduler: Scheduler,
        presence: Presence,
        site: Site,
    ) -> None:
        self._db, self._clock, self._random = db, clock, random
        self._presence, self._site = presence, site
        self._sign_ups = RateLimiter.hourly(
            clock, "new players from this address", limits.sign_ups_per_hour
        )
        self._newly_seen: set[str] = set()
        scheduler.every(10, self._store_seen)
        self._lookup_job = scheduler.every(60, self._add_name_lookups)

    async def sign_up(self, new: NewPlayer, address: str) -> Credentials:
        if not self._site.sign_up_open:
            ask = f" For an account, see {self._site.contact}" if self._site.contact else ""
            raise Refusal(ErrorCode.FORBIDDEN, f"{self._site.name} is closed to sign-up.{ask}")
        player = Player(new_id(self._random), clean_name(new.name), new.bot)
        self._sign_ups.spend(address)
        token, stored = self.mint_token()
        await self._db.write(add_player, player, stored, self._clock.now())
        return Credentials(player, token)

    def mint_token(
        self, label: str | None = None, *, read_only: bool = False
    ) -> tuple[str, NewToken]:
        """A token for its owner, and what the server keeps of it."""
        token = new_read_token(self._random) if read_only else new_token(self._random)
        return token, NewToken(new_id(self._random), stored_hash(token), label)

    async def authenticate(self, token: str, *, is_sign_of_life: bool = True) -> Caller:
        """A sign of life keeps the player's place in a match."""
        bearer = await self._db.read_one_statement(find_bearer, stored_hash(token))
        if bearer is None and token.startswith(SERVICE_KEY_PREFIX):
            message = "A service key is not a player's token. Get one with POST /service/players."
            raise Refusal(ErrorCode.UNAUTHORIZED, message)
        if bearer is None:
            raise Refusal(ErrorCode.UNAUTHORIZED, "That token is wrong, or was revoked.")
        if bearer.ban:
            raise bearer.ban.refusal()
        if is_sign_of_life and not bearer.read_only:
            self._presence.saw(bearer.player.id)
        if self._clock.now() - bearer.seen_at > SEEN_PRECISION_MS:
            self._newly_seen.add(bearer.player.id)
        return bearer

    async def _store_seen(self) -> None:
        """So that `prune` keeps a guest who only reads."""
        seen, self._newly_seen = sorted(self._newly_seen), set()
        for some in batches_of(seen, SEEN_PER_WRITE):
            await self._db.write(store_seen_at, some, self._clock.now())

    async def _add_name_lookups(self) -> None:
        """For the players whom an older release signed up."""
        if player_ids := await self._db.read_quick(names.ids_without_lookups):
            await self._db.write(names.store_lookups, player_ids)
            self._lookup_job.run_by(self._clock.now() + BACKFILL_PAUSE_MS)
