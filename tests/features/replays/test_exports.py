import contextlib
import dataclasses
import json
import tracemalloc
from base64 import b64encode
from random import Random

import httpx
import pytest

from rushdeck.client import ApiError, Client
from rushdeck.features.races.store.read import load_race
from rushdeck.features.replays.service import exports as service_exports
from rushdeck.features.replays.store import exports
from rushdeck.infra.db.database import Unavailable
from rushdeck.infra.runtime.limits import Limits
from tests.support.competition import DAY_S, VARIANT, attempt, stock
from tests.support.limits import budget_of
from tests.support.server import START

DAY = str(START.date())


async def finished(server, players, draws=0, **settings):
    race = await server.race(players, **settings)
    for n in range(1, draws + 1):
        await server.post(f"/races/{race['id']}/moves", players[0], n=n, move="d")
    for who in players:
        await server.post(f"/races/{race['id']}/resign", who)
    return race["id"]


async def exported(server, path, who=None):
    response = await server.request("GET", path, who)
    assert response.status_code == 200, response.text
    assert response.headers["Content-Type"] == "application/x-ndjson"
    assert response.headers["Cache-Control"] == "no-store"
    return [json.loads(line) for line in response.content.splitlines()]


def ids(replays):
    return [replay["race"]["id"] for replay in replays]


async def test_a_players_export_has_only_what_its_viewer_may_see(server, monkeypatch):
    monkeypatch.setattr(exports, "BATCH_RACES", 1)
    ada, bo = await server.guests(2)
    path = f"/players/{ada.id}/export"
    assert await exported(server, path) == []
    await stock(server)
    daily = (await attempt(server, ada))["id"]
    listed = await finished(server, [ada, bo], draws=2, listed=True)
    unlisted = await finished(server, [bo, ada])
    await finished(server, [bo], listed=True)
    await server.race([ada], listed=True)

    assert await exported(server, path) == [await server.get(f"/races/{listed}/replay")]
    assert ids(await exported(server, path, bo)) == [listed]
    assert ids(await exported(server, path, ada)) == [listed, unlisted]
    await server.pass_time(DAY_S)
    assert ids(await exported(server, path))[:2] == [daily, listed]


async def test_a_days_export_is_sealed_until_the_day_is_and_then_has_each_attempt_once(
    server, monkeypatch
):
    monkeypatch.setattr(exports, "BATCH_RACES", 2)
    players = await server.guests(5)
    await stock(server)
    attempts = [(await attempt(server, who))["id"] for who in players]
    path = f"/daily/{VARIANT}/{DAY}/export"
    assert await server.refused("GET", path, players[0]) == (403, "sealed")
    await server.pass_time(DAY_S)
    await attempt(server, players[0])
    await finished(server, players[:1], variant=VARIANT, day=DAY, listed=True)
    assert ids(await exported(server, path)) == sorted(attempts)


@pytest.mark.parametrize(
    ("path", "refusal"),
    [
        ("/players/nobody%00/export", (404, "not_found")),
        (f"/daily/{VARIANT}/2020-01-01/export", (404, "not_found")),
        (f"/daily/{VARIANT}/soon/export", (400, "bad_day")),
        ("/daily/spider/today/export", (400, "unknown_variant")),
    ],
)
async def test_an_export_of_nothing_is_refused_before_it_begins(sqlite_server, path, refusal):
    assert await sqlite_server.refused("GET", path) == refusal


async def test_games_are_read_a_bounded_batch_at_a_time(sqlite_server, monkeypatch):
    monkeypatch.setattr(exports, "BATCH_SEATS", 2)
    ada, services = await sqlite_server.sign_up(), sqlite_server.services
    played = [await finished(sqlite_server, [ada], draws=2) for _ in range(3)]
    first = await sqlite_server.db.read(exports.player_batch, ada.id, ada.id, None)
    assert [race.id for race in first.races] == played[:2]
    lines = await services.exports.of_player(budget_of(services), ada.id, ada.id)
    later = await finished(sqlite_server, [ada])
    assert [json.loads(line)["race"]["id"] async for line in lines] == [*played, later]


@pytest.mark.parametrize("encoding", ["identity", "gzip"])
async def test_a_long_export_waits_for_its_reader_and_keeps_nothing_that_was_sent(
    sqlite_server, monkeypatch, encoding
):
    batches, batch_bytes, read = 64, 2**19, []
    noise = b64encode(Random(0).randbytes(batch_bytes * 3 // 4)).decode()

    def one_game_many_times(conn, player_id, viewer, after):
        read.append(after)
        padded = dataclasses.replace(race, id=f"{noise}{after}")
        return exports.Batch([padded], len(read) if len(read) <= batches else None)

    ada = await sqlite_server.sign_up()
    race = await sqlite_server.db.read(load_race, await finished(sqlite_server, [ada]))
    monkeypatch.setattr(service_exports, "player_batch", one_game_many_times)
    path, headers = f"/api/v1/players/{ada.id}/export", {"Accept-Encoding": encoding}
    with contextlib.ExitStack() as stack:
        tracemalloc.start()
        stack.callback(tracemalloc.stop)
        async with sqlite_server.http.stream("GET", path, headers=headers) as response:
            for _ in range(2 * batches):  # Time enough to read them all, if nothing held it back.
                await sqlite_server.db.read(lambda conn: None)
            assert len(read) < batches / 2  # The kernel's buffers take a few.
            lines = sum([chunk.count(b"\n") async for chunk in response.aiter_bytes()])
        assert lines == batches
        assert tracemalloc.get_traced_memory()[1] < batches * batch_bytes / 4


async def test_an_export_that_fails_midway_does_not_pass_for_whole(sqlite_server, monkeypatch):
    def failing_after_the_first(conn, player_id, viewer, after):
        if after is not None:
            raise Unavailable
        return exports.player_batch(conn, player_id, viewer, after)

    monkeypatch.setattr(service_exports, "player_batch", failing_after_the_first)
    ada = await sqlite_server.sign_up()
    race_id = await finished(sqlite_server, [ada], listed=True)
    with pytest.raises(httpx.RemoteProtocolError):
        await sqlite_server.request("GET", f"/players/{ada.id}/export")
    async with Client(sqlite_server.url) as client:
        replays = client.export_player(ada.id)
        assert (await anext(replays)).race.id == race_id
        with pytest.raises(ApiError, match="cannot reach its database"):
            await anext(replays)


async def test_exports_are_rationed(sqlite_url, start_server):
    server = await start_server(sqlite_url, limits=Limits(exports_per_hour=1))
    path = f"/players/{(await server.sign_up()).id}/export"
    await exported(server, path)
    assert await server.refused("GET", path) == (429, "rate_limited")
