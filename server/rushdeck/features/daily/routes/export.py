"""A closed day's games in bulk."""

from rushdeck.features.daily.service.challenges import Dailies
from rushdeck.infra.runtime.budget import Budget
from rushdeck.infra.transport.downloads import NDJSON, Lines
from rushdeck.infra.transport.routing import Cost, Routes
from rushdeck.protocol import ErrorCode as E
from rushdeck.protocol import Replay

routes = Routes("Exports")

_OF_A_DAY = (E.UNKNOWN_VARIANT, E.BAD_DAY, E.NOT_FOUND, E.SEALED)


@routes.route(
    "GET", "/daily/{variant}/{day}/export", *_OF_A_DAY, cost=Cost.EXPORT, media_type=NDJSON
)
async def export_day(dailies: Dailies, budget: Budget, variant: str, day: str) -> Lines[Replay]:
    """Download every attempt at an unsealed day's challenge, one replay a line."""
    variant, found = await dailies.find(variant, day)
    return Lines(await dailies.export(budget, variant, found), f"{variant}-{found}.ndjson")
