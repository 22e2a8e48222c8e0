"""The games on offer."""

from rushdeck.api.operations import Routes
from rushdeck.protocol import VariantList
from rushdeck.service import variants

routes = Routes("Players")


@routes.route("GET", "/variants", in_play=True)
async def list_variants() -> VariantList:
    """List the games, with their rules as data."""
    return variants.list_variants()
