"""Asking for a hint."""

from rushdeck.features.hints.service import Hints
from rushdeck.features.players.service.players import Caller
from rushdeck.infra.runtime.budget import Budget
from rushdeck.infra.transport.routing import Cost, Routes
from rushdeck.protocol import ErrorCode as E
from rushdeck.protocol import Hint

routes = Routes("Races")

_ERRORS = (E.NOT_FOUND, E.NOT_SEATED, E.FORBIDDEN, E.NOT_STARTED, E.GAME_OVER)


@routes.route("POST", "/races/{race_id}/hint", *_ERRORS, cost=Cost.BY_SIZE)
async def take_hint(hints: Hints, caller: Caller, budget: Budget, race_id: str) -> Hint:
    """Get suggested moves in practice, worked out from the visible cards alone.

    The race becomes `hinted`, and sets no record.
    """
    return await hints.give(budget, race_id, caller.player.id)
