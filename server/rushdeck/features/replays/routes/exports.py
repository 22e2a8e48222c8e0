"""Unsealed games in bulk."""

from rushdeck.features.players.service.players import Caller, viewer_of
from rushdeck.features.replays.service.exports import Exports
from rushdeck.infra.runtime.admission import Admission
from rushdeck.infra.transport.downloads import NDJSON, Lines
from rushdeck.infra.transport.routing import Routes
from rushdeck.protocol import ErrorCode as E
from rushdeck.protocol import Replay

routes = Routes("Exports")


@routes.route("GET", "/players/{player_id}/export", E.NOT_FOUND, media_type=NDJSON)
async def export_player(
    admission: Admission, exports: Exports, caller: Caller | None, address: str, player_id: str
) -> Lines[Replay]:
    """Download a player's unsealed games, oldest first, one replay a line.

    Players get all of their own. Others get those that were listed, matchmade or daily.
    """
    admission.downloads.spend(address)
    games = await exports.of_player(player_id, viewer_of(caller))
    return Lines(games, f"games-{player_id}.ndjson")
