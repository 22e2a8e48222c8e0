"""Requests arrive all at once, at two servers on one database."""

import asyncio

import pytest

from rushdeck.features.tournaments.store import entrants
from tests.support.tournaments import WINDOW, Event


@pytest.fixture
async def at_once(server, database_url, start_server):
    servers = server, await start_server(database_url, clock=server.clock)

    async def send(*requests):
        sent = (servers[n % 2].request(*request) for n, request in enumerate(requests))
        return await asyncio.gather(*sent)

    return send


async def test_only_one_gets_the_last_place(server, at_once, monkeypatch):
    monkeypatch.setattr(entrants, "MAX_ENTRANTS", 2)
    event = await Event.make(server, [WINDOW], ["Ada"])
    joins = [("POST", f"{event.path}/join", who) for who in await server.guests(4)]
    assert sorted(answer.status_code for answer in await at_once(*joins)) == [200, 409, 409, 409]
    assert (await event.get())["entrants"] == 2


async def test_nobody_becomes_both_an_entrant_and_a_commentator(server, at_once):
    event = await Event.make(server, [WINDOW])
    for who in await server.guests(4):
        naming = "PUT", f"{event.path}/commentators/{who.id}", event.organiser
        answers = await at_once(naming, ("POST", f"{event.path}/join", who))
        assert sorted(answer.status_code for answer in answers) == [200, 403]


async def test_no_attempt_outlives_the_end_of_its_round(server, at_once):
    event = await Event.make(server, [WINDOW], ["Ada", "Bo", "Cy", "Di"])
    await event.do("start")
    first = await event.attempt("Ada", 1)
    taps = [("POST", f"{event.path}/rounds/1/attempt", who) for who in event.players.values()]
    end = "POST", f"{event.path}/end-round", event.organiser
    ended, *answers = await at_once(end, *taps, *taps)

    assert ended.json()["rounds"][0]["seed"]
    assert {answer.status_code for answer in answers} <= {200, 201, 409}
    for race_id in {first["id"], *(a.json()["id"] for a in answers if a.is_success)}:
        assert (await server.get(f"/races/{race_id}"))["status"] == "cancelled"
