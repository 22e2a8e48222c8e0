"""Clubs and their members."""

from msgspec.structs import replace

from rushdeck.features.clubs.service import Clubs
from rushdeck.features.players.service.players import Caller, viewer_of
from rushdeck.infra.runtime.budget import Budget
from rushdeck.infra.transport.routing import Cost, Routes
from rushdeck.protocol import (
    Club,
    ClubInvitation,
    ClubList,
    ClubQuery,
    Member,
    MemberPage,
    NewClub,
    PageQuery,
    RoleChange,
)
from rushdeck.protocol import ErrorCode as E

routes = Routes("Clubs")

_ACCESS = (E.NOT_FOUND, E.FORBIDDEN)


@routes.route("POST", "/clubs", cost=Cost.FLAT, statuses=(201,))
async def create_club(clubs: Clubs, caller: Caller, body: NewClub) -> Club:
    """Make a club, with the caller as its owner."""
    return await clubs.create(caller.player.id, body.name)


@routes.route("GET", "/me/clubs", cost=Cost.BY_SIZE, allows_read_token=True)
async def list_clubs(clubs: Clubs, caller: Caller, budget: Budget) -> ClubList:
    """List the caller's clubs, in the order of joining."""
    listed = await clubs.of_player(budget, caller.player.id)
    return ClubList([_shown_to(caller, club) for club in listed.clubs])


@routes.route(
    "GET", "/clubs/{club_id}", *_ACCESS, E.ENTRY_CLOSED, cost=Cost.FLAT, allows_read_token=True
)
async def get_club(clubs: Clubs, caller: Caller | None, club_id: str, query: ClubQuery) -> Club:
    """Get a club, as a member or with its invite code."""
    return _shown_to(caller, await clubs.get(club_id, viewer_of(caller), query.invite_code))


@routes.route("PATCH", "/clubs/{club_id}", *_ACCESS, cost=Cost.FLAT)
async def rename_club(clubs: Clubs, caller: Caller, club_id: str, body: NewClub) -> Club:
    """Rename a club. Only its owner and admins may."""
    return await clubs.rename(club_id, caller.player.id, body.name)


@routes.route("POST", "/clubs/{club_id}/join", *_ACCESS, E.ENTRY_CLOSED, cost=Cost.FLAT)
async def join_club(clubs: Clubs, caller: Caller, club_id: str, body: ClubInvitation) -> Club:
    """Join a club with its invite code. Joining again is harmless."""
    return await clubs.join(club_id, caller.player.id, body.invite_code)


@routes.route("POST", "/clubs/{club_id}/leave", E.NOT_FOUND, cost=Cost.FLAT, statuses=(204,))
async def leave_club(clubs: Clubs, caller: Caller, club_id: str) -> None:
    """Leave a club. Leaving again is harmless.

    The longest-serving admin, or else member, succeeds an owner. A club with no members closes.
    """
    await clubs.leave(club_id, caller.player.id)


@routes.route("POST", "/clubs/{club_id}/invite-code", *_ACCESS, cost=Cost.FLAT)
async def replace_invite_code(clubs: Clubs, caller: Caller, club_id: str) -> Club:
    """Replace a club's invite code, so that the old one stops working. For the owner and admins."""
    return await clubs.replace_code(club_id, caller.player.id)


@routes.route(
    "GET",
    "/clubs/{club_id}/members",
    *_ACCESS,
    E.BAD_CURSOR,
    cost=Cost.BY_SIZE,
    allows_read_token=True,
)
async def list_members(
    clubs: Clubs, caller: Caller, budget: Budget, club_id: str, query: PageQuery
) -> MemberPage:
    """List a club's members, in the order of joining. Only they may."""
    return await clubs.members(budget, club_id, caller.player.id, query)


@routes.route("PUT", "/clubs/{club_id}/members/{player_id}", *_ACCESS, cost=Cost.FLAT)
async def set_role(
    clubs: Clubs, caller: Caller, club_id: str, player_id: str, body: RoleChange
) -> Member:
    """Change a member's role, or hand them the club. Only the owner may."""
    return await clubs.set_role(club_id, caller.player.id, player_id, body.role)


@routes.route(
    "DELETE", "/clubs/{club_id}/members/{player_id}", *_ACCESS, cost=Cost.FLAT, statuses=(204,)
)
async def remove_member(clubs: Clubs, caller: Caller, club_id: str, player_id: str) -> None:
    """Remove a player from a club. They cannot come back with its current invite code.

    The owner removes anybody, and an admin only members. Removing oneself is leaving.
    """
    await clubs.remove(club_id, caller.player.id, player_id)


def _shown_to(caller: Caller | None, club: Club) -> Club:
    """With the invite code, a read-only token's holder could make themselves a member."""
    return replace(club, invite_code=None) if caller and caller.read_only else club
