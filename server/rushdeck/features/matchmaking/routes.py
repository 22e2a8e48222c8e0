"""Finding rivals."""

from rushdeck.features.matchmaking.service import Matchmaking
from rushdeck.features.players.service.players import Caller
from rushdeck.infra.transport.routing import Cost, Routes
from rushdeck.protocol import ErrorCode, MatchRequest, Race

routes = Routes("Matchmaking")


@routes.route(
    "POST", "/matchmaking", ErrorCode.UNKNOWN_VARIANT, ErrorCode.RACE_STARTED, cost=Cost.FLAT
)
async def find_race(matchmaking: Matchmaking, caller: Caller, body: MatchRequest) -> Race:
    """Get a seat among players of a near rating.

    The answer is the same race until the caller's seat ends or they leave, whatever they ask
    for. If the lobby is cancelled with `moved_to` set, their seat is in that race. A player
    who closes the lobby's socket is not paired until they open another, or ask again.
    One who keeps missing the start of their matches is `rate_limited` for a while.
    """
    return await matchmaking.find(caller.player, body)
