"""A player's own account."""

from collections.abc import AsyncIterator
from contextlib import suppress

from msgspec.structs import replace

from rushdeck.features.accounts import store
from rushdeck.features.accounts.model import check_new_password, clean_label
from rushdeck.features.accounts.service.codes import Codes
from rushdeck.features.accounts.service.data_export import export_lines
from rushdeck.features.accounts.service.password_hasher import PasswordHasher
from rushdeck.features.matchmaking.service import Matchmaking
from rushdeck.features.players.model.names import clean_name, fold_name
from rushdeck.features.players.service.players import Caller, Players
from rushdeck.features.players.store.players import (
    AccountRecord,
    account_named,
    require_account,
)
from rushdeck.features.players.store.tokens import issue_for_bearer, list_tokens, revoke_token
from rushdeck.features.races.service.races import Races
from rushdeck.features.replays.service.exports import Exports
from rushdeck.features.tournaments.service.departures import TournamentDepartures
from rushdeck.infra.db.database import Database, Unavailable
from rushdeck.infra.runtime.budget import Budget
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.limits import Limits
from rushdeck.infra.runtime.rate_limits import RateLimiter
from rushdeck.protocol import (
    Account,
    AccountChange,
    AccountSummary,
    Credentials,
    ErrorCode,
    NewPassword,
    NewRecoveryCode,
    RecoveryCode,
    Refusal,
    SignIn,
    TokenList,
    TokenRequest,
)


class Accounts:
    def __init__(
        self,
        db: Database,
        clock: Clock,
        limits: Limits,
        players: Players,
        codes: Codes,
        races: Races,
        exports: Exports,
        matchmaking: Matchmaking,
        tournaments: TournamentDepartures,
    ) -> None:
        self._db, self._clock, self._players = db, clock, players
        self._codes, self._races, self._exports = codes, races, exports
        self._matchmaking, self._tournaments = matchmaking, tournaments
        self._hasher = PasswordHasher()
        self._checks = RateLimiter.hourly(
            clock, "password checks from this address", limits.sign_ins_per_hour
        )
        self._guesses = RateLimiter.hourly(
            clock, "wrong passwords for this name", limits.wrong_passwords_per_hour
        )
        self._new_tokens = RateLimiter.hourly(clock, "new tokens", limits.credentials_per_hour)

    async def get(self, caller: Caller) -> Account:
        return await self._db.read(store.read_account, caller.player.id, caller.recovered)

    async def summary(self, caller: Caller) -> AccountSummary:
        account = await self._db.read_quick(store.read_account, caller.player.id)
        ways_in = account.has_password, account.recovery_code_at, account.service
        return AccountSummary(account.player, recoverable=any(ways_in))

    async def change(self, caller: Caller, change: AccountChange) -> Account:
        name = None if change.name is None else clean_name(change.name)
        change, player_id = replace(change, name=name), caller.player.id
        account = await self._db.write(store.change_account, player_id, change)
        if change.bot:
            await self._matchmaking.requeue(account.player)
        if account.player != caller.player or change.show_presence is not None:
            await self._races.announce_player(player_id)
        return replace(account, recovered=caller.recovered)

    async def set_password(self, caller: Caller, new: NewPassword, address: str) -> Account:
        check_new_password(new.password)
        self._checks.spend(address)
        record = await self._confirm_password(caller, new.current_password, address)
        new_hash = await self._hasher.hash(new.password, address)
        return await self._db.write(
            store.change_password, record, new_hash, caller.token_id, self._clock.now()
        )

    async def new_recovery_code(
        self, caller: Caller, new: NewRecoveryCode, address: str
    ) -> RecoveryCode:
        """It can replace the password, so a stolen token alone must not get one."""
        if new.current_password is not None:
            self._checks.spend(address)
        await self._confirm_password(caller, new.current_password, address)
        return await self._codes.new_recovery_code(caller)

    async def sign_in(self, given: SignIn, address: str) -> Credentials:
        if given.code is not None and given.name is None and given.password is None:
            return await self._codes.redeem(given.code, given, address)
        if given.code is not None or given.name is None or given.password is None:
            raise Refusal(ErrorCode.BAD_REQUEST, "Give either `name` and `password`, or `code`.")
        name, label = clean_name(given.name), clean_label(given.label)
        self._checks.spend(address)
        record = await self._db.read(account_named, name)
        stored = record.password_hash if record else None
        if (
            not await self._is_right(f"name {fold_name(name)}", stored, given.password, address)
            or record is None
        ):
            raise Refusal(ErrorCode.WRONG_PASSWORD, "That name and password do not match.")
        if record.ban:
            raise record.ban.refusal()
        token, kept = self._players.mint_token(label)
        await self._db.write(store.sign_in, record, kept, self._clock.now())
        return Credentials(record.player, token)

    async def new_token(self, caller: Caller, wanted: TokenRequest) -> Credentials:
        label = clean_label(wanted.label)
        self._new_tokens.spend(caller.player.id)
        token, kept = self._players.mint_token(label, read_only=wanted.scope == "read")
        await self._db.write(issue_for_bearer, caller, kept, self._clock.now())
        return Credentials(caller.player, token)

    async def tokens(self, caller: Caller) -> TokenList:
        return TokenList(await self._db.read(list_tokens, caller.player.id, caller.token_id))

    async def revoke(self, caller: Caller, token_id: str) -> None:
        now = self._clock.now()
        await self._db.write(revoke_token, caller.player.id, token_id, now)

    def export(self, budget: Budget, caller: Caller) -> AsyncIterator[bytes]:
        return export_lines(self._db, self._clock, self._exports, budget, caller)

    async def delete(self, caller: Caller) -> None:
        """Leave every race first: if that fails, the token still works for another try."""
        await self._tournaments.remove_player(caller.player.id)
        await self._races.remove_player(caller.player.id)
        await self._db.write(store.delete_account, caller.player.id, self._clock.now())
        with suppress(Unavailable):
            await self._races.remove_player(caller.player.id)  # An invitation may have come since.
            await self._races.announce_player(caller.player.id)
            await self._tournaments.remove_player(caller.player.id)
            await self._tournaments.rescore_for(caller.player.id)

    async def _confirm_password(
        self, caller: Caller, given: str | None, address: str
    ) -> AccountRecord:
        record = await self._db.read(require_account, caller.player.id)
        if record.password_hash is None or caller.recovered:
            return record
        if given is None:
            message = "This needs the password that you have now, as current_password."
            raise Refusal(ErrorCode.WRONG_PASSWORD, message)
        if not await self._is_right(f"id {record.player.id}", record.password_hash, given, address):
            raise Refusal(ErrorCode.WRONG_PASSWORD, "That is not the current password.")
        return record

    async def _is_right(self, whose: str, stored: str | None, password: str, address: str) -> bool:
        """Check a password. Guesses are charged first, or concurrent ones would all pass the limit.

        A change of password counts under the player's id and a sign-in under their name, so that
        a stranger's guesses cannot keep the owner from changing it.
        """
        self._guesses.spend(whose)
        try:
            is_right = await self._hasher.matches(stored, password, address)
        except Refusal:
            self._guesses.refund(whose)
            raise
        if is_right:
            self._guesses.refund(whose)
        return is_right
