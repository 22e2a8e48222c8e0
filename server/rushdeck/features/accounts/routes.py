"""A player's own account."""

from rushdeck.features.accounts.service.accounts import Accounts
from rushdeck.features.players.service.players import Caller
from rushdeck.infra.runtime.budget import Budget
from rushdeck.infra.transport.downloads import NDJSON, Lines
from rushdeck.infra.transport.routing import Cost, Routes
from rushdeck.protocol import Account, AccountChange, Credentials, NewPassword, SignIn, TokenList
from rushdeck.protocol import ErrorCode as E
from rushdeck.protocol.own_data import OwnLine

routes = Routes("Accounts")


@routes.route("GET", "/me", cost=Cost.FLAT)
async def get_account(accounts: Accounts, caller: Caller) -> Account:
    """Get the caller's account."""
    return await accounts.get(caller)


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
    """Set or change the caller's password. Their other tokens are revoked."""
    return await accounts.set_password(caller, body, address)


@routes.route(
    "POST", "/tokens", E.BAD_NAME, E.WRONG_PASSWORD, E.BANNED, cost=Cost.FLAT, statuses=(201,)
)
async def sign_in(accounts: Accounts, address: str, body: SignIn) -> Credentials:
    """Get a token for another device, by name and password."""
    return await accounts.sign_in(body, address)


@routes.route("GET", "/me/tokens", cost=Cost.FLAT)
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
