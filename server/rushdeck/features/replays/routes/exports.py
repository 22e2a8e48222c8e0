"""Unsealed games in bulk."""

from rushdeck.features.players.service.players import Caller, viewer_of
from rushdeck.features.replays.service.exports import Exports
from rushdeck.infra.runtime.budget import Budget
from rushdeck.infra.transport.downloads import NDJSON, Lines
from rushdeck.infra.transport.routing import Cost, Routes
from rushdeck.protocol import ErrorCode as E
from rushdeck.protocol import Replay

routes = Routes("Exports")


@routes.route(
    "GET",
    "/players/{player_id}/export",
    E.NOT_FOUND,
    cost=Cost.EXPORT,
    media_type=NDJSON,
    allows_read_token=True,
)
async def export_player(
    exports: Exports, caller: Caller | None, budget: Budget, player_id: str
) -> Lines[Replay]:
    """Download a player's unsealed games, oldest first, one replay a line.

    Players get all of their own. Others get those that were listed, matchmade or daily.
    """
    games = await exports.of_player(budget, player_id, viewer_of(caller))
    return Lines(games, f"games-{player_id}.ndjson")
