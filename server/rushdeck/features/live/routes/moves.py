"""Playing over HTTP, for clients that keep no socket."""

from rushdeck.features.live.service.seat_cache import SeatCache
from rushdeck.features.players.service.players import Caller
from rushdeck.infra.runtime.budget import Budget
from rushdeck.infra.transport.routing import Cost, Routes
from rushdeck.protocol import Ack, BoardAt, NewMove
from rushdeck.protocol import ErrorCode as E

routes = Routes("Races")

_SEATED = (E.NOT_FOUND, E.NOT_SEATED)
_REJECTIONS = (E.MALFORMED_MOVE, E.NOT_STARTED, E.GAME_OVER, E.OUT_OF_SEQUENCE, E.ILLEGAL_MOVE)


@routes.route(
    "GET",
    "/races/{race_id}/board",
    *_SEATED,
    cost=Cost.BY_SIZE,
    in_play=True,
    allows_read_token=True,
)
async def get_board(seats: SeatCache, caller: Caller, budget: Budget, race_id: str) -> BoardAt:
    """Get the caller's board. A read-only token gets none until its player has had it."""
    if caller.read_only:
        return await seats.stored_board(budget, race_id, caller.player.id)
    return await seats.board(budget, race_id, caller.player.id)


@routes.route(
    "POST",
    "/races/{race_id}/moves",
    *_SEATED,
    *_REJECTIONS,
    cost=Cost.BY_SIZE,
    in_play=True,
    is_move=True,
)
async def make_move(
    seats: SeatCache, caller: Caller, budget: Budget, race_id: str, body: NewMove
) -> Ack:
    """Make a move. Sending a stored move again is safe, and gets its first ack."""
    return await seats.move(budget, race_id, caller.player.id, body)
