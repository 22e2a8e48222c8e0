"""A player's own account."""

from rushdeck.api.lines import NDJSON, Lines
from rushdeck.api.operations import Routes
from rushdeck.protocol import Account, AccountChange, Credentials, NewPassword, SignIn, TokenList
from rushdeck.protocol import ErrorCode as E
from rushdeck.protocol.own_data import OwnLine
from rushdeck.service.players import Caller
from rushdeck.service.service import Service

routes = Routes()


@routes.route("GET", "/me")
async def get_account(service: Service, caller: Caller) -> Account:
    """Get the caller's account."""
    return await service.accounts.get(caller)


@routes.route("PATCH", "/me", E.BAD_NAME, E.NAME_TAKEN, E.FORBIDDEN)
async def change_account(service: Service, caller: Caller, body: AccountChange) -> Account:
    """Rename the caller, or declare them a bot, which moves them to the bots' boards for good."""
    return await service.accounts.change(caller, body)


@routes.route("DELETE", "/me", statuses=(204,))
async def delete_account(service: Service, caller: Caller) -> None:
    """Erase the caller's name, password and tokens, and take them off the leaderboards.

    Their games stay, under no name, so that their rivals' races stay whole.
    """
    await service.accounts.delete(caller)


@routes.route("PUT", "/me/password", E.BAD_PASSWORD, E.WRONG_PASSWORD)
async def set_password(
    service: Service, caller: Caller, address: str, body: NewPassword
) -> Account:
    """Set or change the caller's password. Their other tokens are revoked."""
    return await service.accounts.set_password(caller, body, address)


@routes.route("POST", "/tokens", E.BAD_NAME, E.WRONG_PASSWORD, E.BANNED, statuses=(201,))
async def sign_in(service: Service, address: str, body: SignIn) -> Credentials:
    """Get a token for another device, by name and password."""
    return await service.accounts.sign_in(body, address)


@routes.route("GET", "/me/tokens")
async def list_tokens(service: Service, caller: Caller) -> TokenList:
    """List the caller's tokens, newest first."""
    return await service.accounts.tokens(caller)


@routes.route("DELETE", "/me/tokens/{token_id}", E.NOT_FOUND, statuses=(204,))
async def revoke_token(service: Service, caller: Caller, token_id: str) -> None:
    """Revoke a token and close its sockets. A guest who revokes their only one has no way back."""
    await service.accounts.revoke(caller, token_id)


@routes.route("GET", "/me/export", media_type=NDJSON)
async def export_account(service: Service, caller: Caller, address: str) -> Lines[OwnLine]:
    """Download all the caller's data, one JSON object a line.

    The first has the `type` `account`. Each of the others is a `rating` or a `race`.
    """
    service.downloads.spend(address)
    return Lines(service.accounts.export(caller), f"rushdeck-{caller.player.id}.ndjson")
