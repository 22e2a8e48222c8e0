"""The routes about clubs."""

from rushdeck.client.transport import Transport
from rushdeck.protocol import (
    Club,
    ClubInvitation,
    ClubList,
    ClubRole,
    Member,
    MemberPage,
    NewClub,
    RoleChange,
)


class ClubRoutes(Transport):
    async def create_club(self, name: str) -> Club:
        """Make a club that the caller owns. Others join with its `id` and `invite_code`."""
        return await self._send("POST", ("clubs",), Club, NewClub(name), repeatable=False)

    async def clubs(self) -> list[Club]:
        """The caller's clubs, in the order of joining."""
        return (await self._get(ClubList, "me", "clubs")).clubs

    async def club(self, club_id: str, *, invite_code: str | None = None) -> Club:
        """Somebody who is not a member needs the `invite_code`."""
        return await self._get(Club, "clubs", club_id, invite_code=invite_code)

    async def rename_club(self, club_id: str, name: str) -> Club:
        return await self._send("PATCH", ("clubs", club_id), Club, NewClub(name), repeatable=True)

    async def join_club(self, club_id: str, invite_code: str) -> Club:
        path, body = ("clubs", club_id, "join"), ClubInvitation(invite_code)
        return await self._send("POST", path, Club, body, repeatable=True)

    async def leave_club(self, club_id: str) -> None:
        await self._fetch("POST", ("clubs", club_id, "leave"), repeatable=True)

    async def replace_invite_code(self, club_id: str) -> Club:
        """The old code stops working."""
        return await self._send("POST", ("clubs", club_id, "invite-code"), Club, repeatable=True)

    async def club_members(
        self, club_id: str, *, limit: int | None = None, cursor: str | None = None
    ) -> MemberPage:
        return await self._get(MemberPage, "clubs", club_id, "members", limit=limit, cursor=cursor)

    async def set_club_role(self, club_id: str, player_id: str, role: ClubRole) -> Member:
        """Giving `owner` makes the caller an admin."""
        path = ("clubs", club_id, "members", player_id)
        return await self._send("PUT", path, Member, RoleChange(role), repeatable=True)

    async def remove_club_member(self, club_id: str, player_id: str) -> None:
        """They cannot come back with the current invite code."""
        await self._fetch("DELETE", ("clubs", club_id, "members", player_id), repeatable=True)
