"""Finding rivals."""

from rushdeck.api.operations import Routes
from rushdeck.protocol import ErrorCode, MatchRequest, Race
from rushdeck.service.matchmaking import Matchmaking
from rushdeck.service.players import Caller

routes = Routes("Matchmaking")


@routes.route("POST", "/matchmaking", ErrorCode.UNKNOWN_VARIANT)
async def find_race(matchmaking: Matchmaking, caller: Caller, body: MatchRequest) -> Race:
    """Get a seat among players of a near rating.

    The answer is the same race until the caller's seat ends or they leave, whatever they ask
    for. If the lobby is cancelled with `moved_to` set, their seat is in that race.
    """
    return await matchmaking.find(caller.player, body)
