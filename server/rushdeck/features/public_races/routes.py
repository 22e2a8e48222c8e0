"""Matches to watch, and results to announce."""

from rushdeck.features.public_races.service import PublicRaces
from rushdeck.infra.runtime.budget import Budget
from rushdeck.infra.runtime.json_stream import JsonStream
from rushdeck.infra.transport.routing import Cost, Routes
from rushdeck.protocol import ErrorCode as E
from rushdeck.protocol import MatchQuery, PageQuery, RacePage, ResultPage

routes = Routes("Races")


@routes.route("GET", "/matches", E.BAD_CURSOR, E.UNKNOWN_VARIANT, cost=Cost.BY_SIZE)
async def list_matches(
    public_races: PublicRaces, budget: Budget, query: MatchQuery
) -> JsonStream[RacePage]:
    """List the matchmade races that are running, unless a player hides their presence."""
    return await public_races.matches(budget, query)


@routes.route("GET", "/results", E.BAD_CURSOR, cost=Cost.BY_SIZE)
async def list_results(
    public_races: PublicRaces, budget: Budget, query: PageQuery
) -> JsonStream[ResultPage]:
    """List the finished races that were listed, matchmade or daily, oldest first.

    Keep asking with `next` to get each one once. The cursor `latest` skips all there are so far.
    """
    return await public_races.results(budget, query)
