"""The routes about accounts and profiles."""

from collections.abc import AsyncIterator
from typing import Any

from rushdeck.client.transport import Transport
from rushdeck.protocol import (
    Account,
    AccountChange,
    Credentials,
    NewPassword,
    NewPlayer,
    Profile,
    RacePage,
    RatingHistory,
    Replay,
    SignIn,
    TokenInfo,
    TokenList,
)


class PlayerRoutes(Transport):
    async def sign_up(self, name: str, *, bot: bool = False) -> Credentials:
        """Make a guest player, and be that player from now on."""
        return await self._authenticate("players", NewPlayer(name, bot))

    async def sign_in(self, name: str, password: str, *, label: str | None = None) -> Credentials:
        """Get a new token for a player who has a password, and be that player from now on."""
        return await self._authenticate("tokens", SignIn(name, password, label))

    async def account(self) -> Account:
        return await self._get(Account, "me")

    async def change_account(self, *, name: str | None = None, bot: bool | None = None) -> Account:
        change = AccountChange(name, bot)
        return await self._send("PATCH", ("me",), Account, change, repeatable=True)

    async def set_password(self, password: str, *, current_password: str | None = None) -> Account:
        body = NewPassword(password, current_password)
        return await self._send("PUT", ("me", "password"), Account, body, repeatable=False)

    async def delete_account(self) -> None:
        await self._fetch("DELETE", ("me",), repeatable=False)
        self.token = None

    async def tokens(self) -> list[TokenInfo]:
        return (await self._get(TokenList, "me", "tokens")).tokens

    async def revoke_token(self, token_id: str) -> None:
        await self._fetch("DELETE", ("me", "tokens", token_id), repeatable=False)

    def export_account(self) -> AsyncIterator[dict[str, Any]]:
        """All that the server holds about the caller, a record at a time."""
        return self._lines(dict[str, Any], "me", "export")

    async def profile(self, player_id: str) -> Profile:
        return await self._get(Profile, "players", player_id)

    async def history(
        self,
        player_id: str,
        *,
        variant: str | None = None,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> RacePage:
        path = ("players", player_id, "races")
        return await self._get(RacePage, *path, variant=variant, limit=limit, cursor=cursor)

    async def rating_history(
        self, player_id: str, variant: str, *, limit: int | None = None, cursor: str | None = None
    ) -> RatingHistory:
        path = ("players", player_id, "ratings", variant)
        return await self._get(RatingHistory, *path, limit=limit, cursor=cursor)

    def export_player(self, player_id: str) -> AsyncIterator[Replay]:
        """The player's unsealed games, streamed."""
        return self._lines(Replay, "players", player_id, "export")

    async def _authenticate(self, route: str, body: NewPlayer | SignIn) -> Credentials:
        credentials = await self._send("POST", (route,), Credentials, body, repeatable=False)
        self.token = credentials.token
        return credentials
