"""What a newcomer asks first."""

from rushdeck.api.operations import Routes
from rushdeck.protocol import Credentials, ErrorCode, NewPlayer, VariantList
from rushdeck.service import variants
from rushdeck.service.service import Service

routes = Routes()


@routes.route("POST", "/players", ErrorCode.BAD_NAME, ErrorCode.NAME_TAKEN, statuses=(201,))
async def create_player(service: Service, address: str, body: NewPlayer) -> Credentials:
    """Become a guest player. Keep the token: it is the only way back to this name."""
    return await service.players.sign_up(body, address)


@routes.route("GET", "/variants", in_play=True)
async def list_variants() -> VariantList:
    """List the games, with their rules as data."""
    return variants.list_variants()
