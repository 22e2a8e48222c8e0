"""A player's own account."""

from rushdeck.features.accounts.service.accounts import Accounts
from rushdeck.features.accounts.service.codes import Codes
from rushdeck.features.accounts.service.external_users import ExternalUsers, ServiceCaller
from rushdeck.features.players.service.players import Caller
from rushdeck.infra.runtime.budget import Budget
from rushdeck.infra.transport.downloads import NDJSON, Lines
from rushdeck.infra.transport.routing import Cost, Reply, Routes
from rushdeck.protocol import (
    Account,
    AccountChange,
    AccountSummary,
    Credentials,
    ExternalUser,
    NewPassword,
    NewRecoveryCode,
    RecoveryCode,
    SignIn,
    SignInCode,
    TokenList,
    TokenRequest,
)
from rushdeck.protocol import ErrorCode as E
from rushdeck.protocol.own_data import OwnLine

routes = Routes("Accounts")


@routes.route("GET", "/me", cost=Cost.FLAT, allows_read_token=True)
async def get_account(accounts: Accounts, caller: Caller) -> Account:
    """Get the caller's account."""
    return await accounts.get(caller)


@routes.route("GET", "/me/summary", cost=Cost.FLAT, is_sign_of_life=False, allows_read_token=True)
async def get_account_summary(accounts: Accounts, caller: Caller) -> AccountSummary:
    """Get the caller's name. It is for polling, so it does not keep their place in a match."""
    return await accounts.summary(caller)


@routes.route("PATCH", "/me", E.BAD_NAME, E.NAME_TAKEN, E.FORBIDDEN, cost=Cost.FLAT)
async def change_account(accounts: Accounts, caller: Caller, body: AccountChange) -> Account:
    """Change the caller's name or privacy, or declare them a bot.

    That moves them to the bots' boards and queues for good.
    """
    return await accounts.change(caller, body)


@routes.route("DELETE", "/me", cost=Cost.FLAT, statuses=(204,))
async def delete_account(accounts: Accounts, caller: Caller) -> None:
    """Erase the caller's name, password, tokens, blocks and titles, and their leaderboard places.

    Their games stay, under no name, so that their rivals' races stay whole. They leave their clubs.
    """
    await accounts.delete(caller)


@routes.route("PUT", "/me/password", E.BAD_PASSWORD, E.WRONG_PASSWORD, cost=Cost.FLAT)
async def set_password(
    accounts: Accounts, caller: Caller, address: str, body: NewPassword
) -> Account:
    """Set or change the caller's password. Their other tokens and their sign-in codes end."""
    return await accounts.set_password(caller, body, address)


@routes.route(
    "POST",
    "/tokens",
    E.BAD_NAME,
    E.WRONG_PASSWORD,
    E.WRONG_CODE,
    E.BANNED,
    cost=Cost.FLAT,
    statuses=(201,),
)
async def sign_in(accounts: Accounts, address: str, body: SignIn) -> Credentials:
    """Get a token for another device, by name and password, or by a code."""
    return await accounts.sign_in(body, address)


@routes.route("POST", "/me/sign-in-codes", cost=Cost.FLAT, statuses=(201,))
async def create_sign_in_code(codes: Codes, caller: Caller) -> SignInCode:
    """Get a code that signs another device in as the caller, once, within ten minutes.

    `POST /tokens` takes it, and so does the browser game, at `#/sign-in?code=CODE&to=PAGE`.
    """
    return await codes.new_sign_in_code(caller)


@routes.route("POST", "/me/recovery-code", E.WRONG_PASSWORD, cost=Cost.FLAT, statuses=(201,))
async def create_recovery_code(
    accounts: Accounts, caller: Caller, address: str, body: NewRecoveryCode
) -> RecoveryCode:
    """Get a code to keep, in place of any earlier one. `POST /tokens` takes it, once."""
    return await accounts.new_recovery_code(caller, body, address)


@routes.route(
    "POST", "/service/players", E.BAD_NAME, E.NAME_TAKEN, cost=Cost.FLAT, statuses=(201, 200)
)
async def sign_in_external_user(
    users: ExternalUsers, service: ServiceCaller, body: ExternalUser
) -> Reply[Credentials]:
    """Get a token for a user of another site. The bearer token is that site's service key.

    The first call for an `external_id` makes its player, and answers 201.
    """
    credentials, is_new = await users.sign_in(service, body)
    return Reply(credentials, 201 if is_new else 200)


@routes.route("POST", "/me/tokens", cost=Cost.FLAT, statuses=(201,))
async def create_token(accounts: Accounts, caller: Caller, body: TokenRequest) -> Credentials:
    """Get another token for the caller, such as a read-only one for an overlay."""
    return await accounts.new_token(caller, body)


@routes.route("GET", "/me/tokens", cost=Cost.FLAT, allows_read_token=True)
async def list_tokens(accounts: Accounts, caller: Caller) -> TokenList:
    """List the caller's tokens, newest first."""
    return await accounts.tokens(caller)


@routes.route("DELETE", "/me/tokens/{token_id}", E.NOT_FOUND, cost=Cost.FLAT, statuses=(204,))
async def revoke_token(accounts: Accounts, caller: Caller, token_id: str) -> None:
    """Revoke a token and close its sockets. A guest who revokes their only one has no way back."""
    await accounts.revoke(caller, token_id)


@routes.route("GET", "/me/export", cost=Cost.EXPORT, media_type=NDJSON)
async def export_account(accounts: Accounts, caller: Caller, budget: Budget) -> Lines[OwnLine]:
    """Download all the caller's data, one JSON object a line.

    The first has the `type` `account`. Each of the others is a `rating` or a `race`.
    """
    return Lines(accounts.export(budget, caller), f"rushdeck-{caller.player.id}.ndjson")
