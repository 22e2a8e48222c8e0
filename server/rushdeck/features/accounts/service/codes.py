"""Codes that sign a player in with no password: on another device, or after a loss."""

from random import Random

from rushdeck.features.accounts.model import clean_label
from rushdeck.features.players.model.secrets import code_hash, new_code, retry_hash
from rushdeck.features.players.service.players import Caller, Players
from rushdeck.features.players.store import codes
from rushdeck.infra.common.times import to_datetime
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.limits import Limits
from rushdeck.infra.runtime.rate_limits import RateLimiter
from rushdeck.infra.runtime.scheduler import Scheduler
from rushdeck.protocol import Credentials, ErrorCode, RecoveryCode, Refusal, SignIn, SignInCode


class Codes:
    def __init__(
        self,
        db: Database,
        clock: Clock,
        random: Random,
        limits: Limits,
        scheduler: Scheduler,
        players: Players,
    ) -> None:
        self._db, self._clock, self._random, self._players = db, clock, random, players
        self._made = RateLimiter.hourly(clock, "new codes", limits.credentials_per_hour)
        self._guesses = RateLimiter.hourly(
            clock, "wrong codes from this address", limits.wrong_codes_per_hour
        )
        scheduler.every(60, self._delete_expired)

    async def new_sign_in_code(self, caller: Caller) -> SignInCode:
        self._made.spend(caller.player.id)
        code, now = new_code(self._random), self._clock.now()
        expires_at = await self._db.write(codes.add_sign_in_code, caller, code_hash(code), now)
        return SignInCode(code, to_datetime(expires_at))

    async def new_recovery_code(self, caller: Caller) -> RecoveryCode:
        self._made.spend(caller.player.id)
        code, now = new_code(self._random), self._clock.now()
        await self._db.write(codes.replace_recovery_code, caller, code_hash(code), now)
        return RecoveryCode(code)

    async def redeem(self, code: str, given: SignIn, address: str) -> Credentials:
        token, kept = self._players.mint_token(clean_label(given.label))
        retry = retry_hash(code, given.retry_key) if given.retry_key else None
        self._guesses.spend(address)  # First, or concurrent guesses would all pass the limit.
        now = self._clock.now()
        try:
            player = await self._db.write(codes.redeem, code_hash(code), retry, kept, now)
        except Refusal as refusal:
            if refusal.code is not ErrorCode.WRONG_CODE:
                self._guesses.refund(address)
            raise
        self._guesses.refund(address)
        return Credentials(player, token)

    async def _delete_expired(self) -> None:
        while expired := await self._db.read_quick(codes.expired_codes, self._clock.now()):
            await self._db.write(codes.delete_codes, expired)
