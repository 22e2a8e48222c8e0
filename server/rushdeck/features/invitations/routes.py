"""Taking a seat, invitations, blocks and recent rivals."""

from rushdeck.features.invitations.service import Invitations
from rushdeck.features.players.service.players import Caller
from rushdeck.infra.runtime.budget import Budget
from rushdeck.infra.transport.routing import Cost, Routes
from rushdeck.protocol import BlockList, NewInvitations, Race, RivalList
from rushdeck.protocol import ErrorCode as E

race_routes = Routes("Races")
routes = Routes("Invitations")

_TAKING_A_SEAT = (E.NOT_FOUND, E.RACE_FULL, E.RACE_STARTED, E.RACE_CANCELLED, E.FORBIDDEN)


@race_routes.route("POST", "/races/{race_id}/join", *_TAKING_A_SEAT, cost=Cost.FLAT)
async def join_race(invitations: Invitations, caller: Caller, race_id: str) -> Race:
    """Take the lowest free seat, or accept an invitation. Joining again is harmless."""
    return await invitations.join(race_id, caller.player)


@routes.route("POST", "/races/{race_id}/invite", *_TAKING_A_SEAT, E.NOT_SEATED, cost=Cost.BY_SIZE)
async def invite(
    invitations: Invitations, caller: Caller, budget: Budget, race_id: str, body: NewInvitations
) -> Race:
    """Reserve a seat for each of these players, or for none of them. Only the host may."""
    return await invitations.invite(budget, race_id, caller.player.id, body.players)


@routes.route(
    "POST", "/races/{race_id}/decline", E.NOT_FOUND, E.NOT_SEATED, E.FORBIDDEN, cost=Cost.FLAT
)
async def decline(invitations: Invitations, caller: Caller, race_id: str) -> Race:
    """Free the seat that is reserved for the caller. Declining again is harmless."""
    return await invitations.decline(race_id, caller.player.id)


@routes.route("GET", "/me/rivals", cost=Cost.BY_SIZE, allows_read_token=True)
async def list_rivals(invitations: Invitations, caller: Caller, budget: Budget) -> RivalList:
    """List up to 20 people whom the caller has lately finished a race with."""
    return await invitations.rivals(budget, caller.player.id)


@routes.route("GET", "/me/blocks", cost=Cost.BY_SIZE, allows_read_token=True)
async def list_blocks(invitations: Invitations, caller: Caller, budget: Budget) -> BlockList:
    """List the players whom the caller has blocked."""
    return await invitations.blocks(budget, caller.player.id)


@routes.route(
    "PUT", "/me/blocks/{player_id}", E.NOT_FOUND, E.BAD_REQUEST, cost=Cost.FLAT, statuses=(204,)
)
async def block_player(invitations: Invitations, caller: Caller, player_id: str) -> None:
    """End invitations between the two, now and later, and keep them out of the caller's lobbies.

    Matchmaking may still pair the two.
    """
    await invitations.block(caller.player.id, player_id)


@routes.route("DELETE", "/me/blocks/{player_id}", E.NOT_FOUND, cost=Cost.FLAT, statuses=(204,))
async def unblock_player(invitations: Invitations, caller: Caller, player_id: str) -> None:
    """Lift a block. Doing so again is harmless."""
    await invitations.unblock(caller.player.id, player_id)
