"""The routes about accounts and profiles."""

from collections.abc import AsyncIterator
from secrets import token_hex
from typing import Any
from urllib.parse import urlencode

from rushdeck.client.transport import Transport
from rushdeck.protocol import (
    Account,
    AccountChange,
    AccountSummary,
    BlockList,
    Credentials,
    ExternalUser,
    FoundPlayer,
    FoundPlayers,
    Inbox,
    Inviters,
    NewPassword,
    NewPlayer,
    NewRecoveryCode,
    Player,
    Profile,
    RacePage,
    RatingHistory,
    RecoveryCode,
    Replay,
    Rival,
    RivalList,
    SignIn,
    SignInCode,
    Site,
    TokenInfo,
    TokenList,
    TokenRequest,
    TokenScope,
)


class PlayerRoutes(Transport):
    async def sign_up(self, name: str, *, bot: bool = False) -> Credentials:
        """Make a guest player, and be that player from now on."""
        return await self._authenticate("players", NewPlayer(name, bot))

    async def sign_in(
        self,
        name: str | None = None,
        password: str | None = None,
        *,
        label: str | None = None,
        code: str | None = None,
        retry_key: str | None = None,
    ) -> Credentials:
        """Get a new token by name and password, or by a code, and be that player from now on."""
        retry_key = retry_key or (token_hex(16) if code else None)
        body = SignIn(name, password, label, code, retry_key)
        return await self._authenticate("tokens", body, repeatable=bool(code))

    async def sign_in_code(self) -> SignInCode:
        """A code that signs another device in as the caller, once."""
        return await self._send("POST", ("me", "sign-in-codes"), SignInCode, repeatable=True)

    async def sign_in_link(self, to: str = "") -> str:
        """A link that signs a browser in as the caller, and opens a page such as `race/ID`."""
        query = {"code": (await self.sign_in_code()).code} | ({"to": to} if to else {})
        return f"{self.address.base_url}/#/sign-in?{urlencode(query, safe='/')}"

    async def recovery_code(self, *, current_password: str | None = None) -> str:
        """A code to keep, in place of any earlier one."""
        path, body = ("me", "recovery-code"), NewRecoveryCode(current_password)
        return (await self._send("POST", path, RecoveryCode, body, repeatable=True)).code

    async def service_player(
        self, external_id: str, name: str, *, bot: bool = False
    ) -> Credentials:
        """A site's user as a player. This client's token must be a service key, and stays so."""
        body = ExternalUser(external_id, name, bot)
        return await self._send("POST", ("service", "players"), Credentials, body, repeatable=True)

    async def site(self) -> Site:
        return await self._get(Site, "site")

    async def account(self) -> Account:
        return await self._get(Account, "me")

    async def account_summary(self) -> AccountSummary:
        return await self._get(AccountSummary, "me", "summary")

    async def change_account(
        self,
        *,
        name: str | None = None,
        bot: bool | None = None,
        show_presence: bool | None = None,
        invitations_from: Inviters | None = None,
    ) -> Account:
        change = AccountChange(name, bot, show_presence, invitations_from)
        return await self._send("PATCH", ("me",), Account, change, repeatable=True)

    async def set_password(self, password: str, *, current_password: str | None = None) -> Account:
        body = NewPassword(password, current_password)
        return await self._send("PUT", ("me", "password"), Account, body, repeatable=False)

    async def delete_account(self) -> None:
        await self._fetch("DELETE", ("me",), repeatable=False)
        self.token = None

    async def tokens(self) -> list[TokenInfo]:
        return (await self._get(TokenList, "me", "tokens")).tokens

    async def create_token(self, *, scope: TokenScope = "full", label: str | None = None) -> str:
        """Another token of the caller's. This client keeps its own."""
        path, body = ("me", "tokens"), TokenRequest(scope, label)
        return (await self._send("POST", path, Credentials, body, repeatable=False)).token

    async def revoke_token(self, token_id: str) -> None:
        await self._fetch("DELETE", ("me", "tokens", token_id), repeatable=False)

    def export_account(self) -> AsyncIterator[dict[str, Any]]:
        """All that the server holds about the caller, a record at a time."""
        return self._lines(dict[str, Any], "me", "export")

    async def inbox(self) -> Inbox:
        """The unfinished races that the caller sits in or is invited to."""
        return await self._get(Inbox, "me", "inbox")

    async def rivals(self) -> list[Rival]:
        """The people whom the caller has played lately, latest first."""
        return (await self._get(RivalList, "me", "rivals")).rivals

    async def blocks(self) -> list[Player]:
        return (await self._get(BlockList, "me", "blocks")).players

    async def block(self, player_id: str) -> None:
        """Refuse a player's invitations, and keep them out of the lobbies that the caller hosts."""
        await self._fetch("PUT", ("me", "blocks", player_id), repeatable=True)

    async def unblock(self, player_id: str) -> None:
        await self._fetch("DELETE", ("me", "blocks", player_id), repeatable=True)

    async def find_players(self, name: str) -> list[FoundPlayer]:
        """The player of that name, and then those whose names begin so."""
        return (await self._get(FoundPlayers, "players", name=name)).players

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

    async def _authenticate(
        self, route: str, body: NewPlayer | SignIn, *, repeatable: bool = False
    ) -> Credentials:
        credentials = await self._send("POST", (route,), Credentials, body, repeatable=repeatable)
        self.token = credentials.token
        return credentials
