"""Signing up."""

from rushdeck.features.players.service.players import Players
from rushdeck.infra.transport.routing import Cost, Routes
from rushdeck.protocol import Credentials, ErrorCode, NewPlayer

routes = Routes("Players")


@routes.route(
    "POST", "/players", ErrorCode.BAD_NAME, ErrorCode.NAME_TAKEN, cost=Cost.FLAT, statuses=(201,)
)
async def create_player(players: Players, address: str, body: NewPlayer) -> Credentials:
    """Become a guest player. Keep the token: it is the only way back to this name."""
    return await players.sign_up(body, address)
