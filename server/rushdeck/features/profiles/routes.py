"""What anybody may know about a player."""

from rushdeck.features.players.service.players import Caller, viewer_of
from rushdeck.features.profiles.service import Profiles
from rushdeck.infra.runtime.budget import Budget
from rushdeck.infra.runtime.json_stream import JsonStream
from rushdeck.infra.transport.routing import Cost, Routes
from rushdeck.protocol import ErrorCode as E
from rushdeck.protocol import (
    FoundPlayers,
    HistoryQuery,
    PageQuery,
    PlayerQuery,
    Profile,
    RacePage,
    RatingHistory,
)

routes = Routes("Profiles")

_PAGING = (E.NOT_FOUND, E.UNKNOWN_VARIANT, E.BAD_CURSOR)


@routes.route("GET", "/players", cost=Cost.FLAT)
async def find_players(profiles: Profiles, query: PlayerQuery) -> FoundPlayers:
    """Find up to 20 players by the beginning of their name, in any case."""
    return await profiles.find(query.name)


@routes.route("GET", "/players/{player_id}", E.NOT_FOUND, cost=Cost.FLAT)
async def get_profile(profiles: Profiles, player_id: str) -> Profile:
    """Get a player's wins, best time, streak and rating in each variant, and their presence."""
    return await profiles.get(player_id)


@routes.route(
    "GET", "/players/{player_id}/races", *_PAGING, cost=Cost.BY_SIZE, allows_read_token=True
)
async def get_history(
    profiles: Profiles, caller: Caller | None, budget: Budget, player_id: str, query: HistoryQuery
) -> JsonStream[RacePage]:
    """List a player's races, newest first.

    Players see all of their own. Others see those finished that were listed, matchmade or daily.
    """
    return await profiles.history(budget, player_id, viewer_of(caller), query)


@routes.route("GET", "/players/{player_id}/ratings/{variant}", *_PAGING, cost=Cost.FLAT)
async def get_rating_history(
    profiles: Profiles, player_id: str, variant: str, query: PageQuery
) -> RatingHistory:
    """List a player's rating after each of their rated races, newest first."""
    return await profiles.ratings(player_id, variant, query)
