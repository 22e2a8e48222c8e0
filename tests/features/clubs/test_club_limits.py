"""Requests arrive all at once, at two servers on one database."""

import asyncio

import pytest

from rushdeck.infra.runtime.limits import Limits
from tests.support.clubs import found, roles

LIMITS = Limits(
    max_clubs_per_player=3, max_owned_clubs_per_player=2, max_members_per_club=3, clubs_per_hour=3
)


@pytest.fixture
async def servers(database_url, start_server):
    first = await start_server(database_url, limits=LIMITS)
    return first, await start_server(database_url, limits=LIMITS, clock=first.clock)


async def at_once(servers, posts):
    """The statuses, sorted."""
    sent = (
        servers[n % 2].request("POST", path, who, json=body)
        for n, (path, who, body) in enumerate(posts)
    )
    return sorted(response.status_code for response in await asyncio.gather(*sent))


def joining(club, who):
    return f"{club.path}/join", who, {"invite_code": club.code}


async def test_a_player_owns_and_makes_only_so_many(servers):
    server = servers[0]
    ada, bo = await server.guests(2)
    making = [("/clubs", ada, {"name": "Owls"})] * 4
    assert await at_once(servers, making) == [201, 201, 429, 429]
    gift = await found(server, bo, ada)
    handing_over = "PUT", f"{gift.path}/members/{ada.id}", bo
    assert await server.refused(*handing_over, json={"role": "owner"}) == (429, "rate_limited")

    for club in (await server.get("/me/clubs", ada))["clubs"]:
        await server.request("POST", f"/clubs/{club['id']}/leave", ada)
    assert await at_once(servers, making) == [201, 429, 429, 429]
    response = await server.request("POST", "/clubs", ada, json={"name": "Owls"})
    assert response.headers["Retry-After"] == "3600"
    server.clock.advance(3600)
    assert await at_once(servers, making) == [201, 429, 429, 429]


async def test_a_player_joins_only_so_many_and_a_club_takes_only_so_many(servers):
    server = servers[0]
    ada, *owners = await server.guests(6)
    clubs = [await found(server, owner) for owner in owners]
    assert await at_once(servers, [joining(clubs[0], ada)] * 4) == [200] * 4
    assert await at_once(servers, [joining(c, ada) for c in clubs[1:]]) == [200, 200, 429, 429]
    assert await at_once(servers, [joining(clubs[0], o) for o in owners[1:]]) == [
        200,
        409,
        409,
        409,
    ]
    assert await at_once(servers, [joining(clubs[0], ada)]) == [200]
    assert len(await roles(server, clubs[0], ada)) == 3


async def test_an_owner_and_their_heir_can_leave_together(servers):
    ada, bo, cy = await servers[0].guests(3)
    club = await found(servers[0], ada, bo, cy)
    leaving = [(f"{club.path}/leave", who, None) for who in (ada, bo, bo, ada)]
    assert await at_once(servers, leaving) == [204] * 4
    assert await roles(servers[0], club, cy) == [(cy.id, "owner")]
