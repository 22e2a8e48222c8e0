"""A race or a tournament is made once for each key."""

import asyncio

import pytest

from tests.support.competition import VARIANT, stock
from tests.support.tournaments import after

KEY = "9f2c41d7a6b8e305"


@pytest.mark.parametrize("path", ["/races", "/tournaments"])
async def test_repeats_at_once_or_later_get_what_the_first_made(server, path):
    await stock(server)
    ada, bo = await server.guests(2)
    rounds = [{"opens_at": after(server, minutes=5), "window_s": 3600}]
    body = {"variant": VARIANT, "name": "Friday", "rounds": rounds, "listed": True}

    async def make(who, key):
        return (await server.post(path, who, **body, idempotency_key=key))["id"]

    (first,) = set(await asyncio.gather(*(make(ada, KEY) for _ in range(4))))
    others = {await make(bo, KEY), await make(ada, KEY[::-1]), await make(ada, None)}
    assert {made["id"] for made in (await server.get(path))[path[1:]]} == {first} | others
    assert len({first} | others) == 4
    await server.pass_time(400)
    assert await make(ada, KEY) == first
    short = {**body, "idempotency_key": "1"}
    assert await server.refused("POST", path, ada, json=short) == (400, "bad_request")
