"""The order of a large field is computed seldom, and only one request waits for it."""

import asyncio

import pytest

from rushdeck.features.tournaments.service import standings
from tests.support.competition import play
from tests.support.tournaments import LIVE, LIVE_COUNTDOWN_S, Event


class Computations:
    def __init__(self):
        self.count, self.has_begun, self.may_end = 0, asyncio.Event(), asyncio.Event()
        self.may_end.set()


@pytest.fixture
def computations(monkeypatch):
    """Two entrants make a large field, whose order lasts for 2 s in a round."""
    seen, compute = Computations(), standings.Standings._compute

    async def counting(*arguments):
        seen.count += 1
        seen.has_begun.set()
        await seen.may_end.wait()
        return await compute(*arguments)

    monkeypatch.setattr(standings, "SMALL_FIELD", 1)
    monkeypatch.setattr(standings, "CACHE_MS_PER_ENTRANT", 1000)
    monkeypatch.setattr(standings.Standings, "_compute", counting)
    return seen


async def test_between_rounds_the_order_lasts_until_the_field_changes(sqlite_server, computations):
    event = await Event.make(sqlite_server, [LIVE, LIVE], ["Ada", "Bo"])
    await event.play_round(1, {"Ada": 1})
    for _ in range(3):
        assert len(await event.table()) == 2
        await event.pass_time(10)
    assert computations.count == 1
    await event.join("Cy")
    assert len(await event.table()) == 3


async def test_others_get_the_old_order_while_one_computes_the_next(sqlite_server, computations):
    event = await Event.make(sqlite_server, [LIVE], ["Ada", "Bo"])
    await event.do("start")
    await event.pass_time(LIVE_COUNTDOWN_S)
    await event.table()
    await play(sqlite_server, await event.attempt("Bo", 1), event["Bo"], 1)
    await event.pass_time(3)

    computations.has_begun.clear()
    computations.may_end.clear()
    computing = asyncio.create_task(event.table())
    await computations.has_begun.wait()
    assert [points for _, _, points, _ in await event.table()] == [0, 0]
    computations.may_end.set()
    assert (await computing)[0] == (1, "Bo", 1000, [1000])
