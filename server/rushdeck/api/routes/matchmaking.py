"""Finding rivals."""

from rushdeck.api.operations import Routes
from rushdeck.protocol import ErrorCode, MatchRequest, Race
from rushdeck.service.players import Caller
from rushdeck.service.service import Service

routes = Routes()


@routes.route("POST", "/matchmaking", ErrorCode.UNKNOWN_VARIANT)
async def find_race(service: Service, caller: Caller, body: MatchRequest) -> Race:
    """Get a seat among players of a near rating.

    The answer is the same race until the caller's seat ends or they leave, whatever they ask
    for. If the lobby is cancelled with `moved_to` set, their seat is in that race.
    """
    return await service.matchmaking.find(caller.player, body)
