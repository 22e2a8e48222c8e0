"""Signing up, and the site that one signs up to."""

from rushdeck.features.players.service.players import Players
from rushdeck.infra.transport.routing import Cost, Routes
from rushdeck.protocol import Credentials, ErrorCode, NewPlayer, Site

routes = Routes("Players")


@routes.route(
    "POST",
    "/players",
    ErrorCode.BAD_NAME,
    ErrorCode.NAME_TAKEN,
    ErrorCode.FORBIDDEN,
    cost=Cost.FLAT,
    statuses=(201,),
)
async def create_player(players: Players, address: str, body: NewPlayer) -> Credentials:
    """Become a guest player. Keep the token: it is the only way back to this name.

    It is `forbidden` where the operator has closed sign-up.
    """
    return await players.sign_up(body, address)


@routes.route("GET", "/site", cost=Cost.FLAT, in_play=True)
async def get_site(site: Site) -> Site:
    """Get the site's name and contact, and whether anybody may sign up."""
    return site
