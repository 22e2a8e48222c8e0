"""Replays."""

from rushdeck.features.players.service.players import Caller, viewer_of
from rushdeck.features.replays.service.replays import Replays
from rushdeck.infra.runtime.budget import Budget
from rushdeck.infra.runtime.json_stream import JsonStream
from rushdeck.infra.transport.routing import Cost, Reply, Routes
from rushdeck.protocol import BoardAt, ErrorCode, Replay

routes = Routes("Replays")

_ERRORS = (ErrorCode.NOT_FOUND, ErrorCode.SEALED)


@routes.route(
    "GET",
    "/races/{race_id}/replay",
    *_ERRORS,
    cost=Cost.BY_SIZE,
    statuses=(200, 304),
    allows_read_token=True,
)
async def get_replay(
    replays: Replays, caller: Caller | None, budget: Budget, race_id: str
) -> Reply[JsonStream[Replay]]:
    """Get a finished race's seed and every seat's events."""
    replay, is_public = await replays.whole(budget, race_id, viewer_of(caller))
    return Reply(replay, cacheable=is_public)


@routes.route(
    "GET",
    "/races/{race_id}/replay/{seat}/{n}",
    *_ERRORS,
    cost=Cost.BY_SIZE,
    statuses=(200, 304),
    allows_read_token=True,
)
async def get_replay_board(
    replays: Replays, caller: Caller | None, budget: Budget, race_id: str, seat: int, n: int
) -> Reply[BoardAt]:
    """Get a seat's board after `n` events, rebuilt from the log. 0 is the deal."""
    viewer = viewer_of(caller)
    board, is_public = await replays.board_after(budget, race_id, viewer, seat, n)
    return Reply(board, cacheable=is_public)
