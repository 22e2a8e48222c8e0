"""Making a race."""

from rushdeck.features.custom_races.service import CustomRaces
from rushdeck.features.players.service.players import Caller
from rushdeck.infra.runtime.budget import Budget
from rushdeck.infra.transport.routing import Cost, Reply, Routes
from rushdeck.protocol import ErrorCode as E
from rushdeck.protocol import NewRace, Race

routes = Routes("Races")
rematch_routes = Routes("Races")


@routes.route(
    "POST",
    "/races",
    E.UNKNOWN_VARIANT,
    E.BAD_SEED,
    E.NOT_FOUND,
    E.SEALED,
    E.FORBIDDEN,
    cost=Cost.BY_SIZE,
    statuses=(201,),
)
async def create_race(
    custom_races: CustomRaces, caller: Caller, budget: Budget, body: NewRace
) -> Race:
    """Open a lobby, with the caller as its host in seat 0. One seat makes it practice."""
    return await custom_races.create(budget, caller.player, body)


@rematch_routes.route(
    "POST",
    "/races/{race_id}/rematch",
    E.NOT_FOUND,
    E.NOT_SEATED,
    E.NOT_FINISHED,
    E.RACE_FULL,
    E.RACE_STARTED,
    E.FORBIDDEN,
    E.NOT_ENOUGH_PLAYERS,
    cost=Cost.BY_SIZE,
    statuses=(201, 200),
)
async def rematch(
    custom_races: CustomRaces, caller: Caller, budget: Budget, race_id: str
) -> Reply[Race]:
    """Get ready in an unrated race of the same players and settings on a new deal.

    The first to ask makes it and hosts it, and the others are invited.
    """
    race, is_new = await custom_races.rematch(budget, race_id, caller.player)
    return Reply(race, 201 if is_new else 200)
