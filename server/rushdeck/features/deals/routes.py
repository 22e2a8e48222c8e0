"""The games on offer."""

from rushdeck.features.deals.service import variants
from rushdeck.infra.transport.routing import Cost, Routes
from rushdeck.protocol import VariantList

routes = Routes("Players")


@routes.route("GET", "/variants", cost=Cost.FLAT, in_play=True)
async def list_variants() -> VariantList:
    """List the games, with their rules as data."""
    return variants.list_variants()
