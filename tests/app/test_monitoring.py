"""Readiness and metrics, of one process."""

import asyncio
import time

from sqlalchemy import text

from rushdeck.app.monitoring import service as monitor
from tests.support.api import eventually
from tests.support.deals import stock_pool, winning_lines
from tests.support.forked import fork_server as fork_server
from tests.support.operating import scrape
from tests.support.proxy import Proxy


async def test_a_server_is_ready_until_it_drains(server):
    assert (await server.http.get("/readyz")).status_code == 200
    await server.services.drain()
    response = await server.http.get("/readyz")
    assert (response.status_code, response.json()["error"]["code"]) == (503, "unavailable")
    assert (await server.http.get("/healthz")).status_code == 200


async def test_a_server_that_cannot_write_is_not_ready(sqlite_server):
    await sqlite_server.db.write(lambda conn: conn.execute(text("PRAGMA query_only = ON")).close())
    assert (await sqlite_server.http.get("/readyz")).status_code == 503


async def test_a_silent_database_holds_up_neither_readiness_nor_metrics(
    postgresql_url, start_server, monkeypatch
):
    monkeypatch.setattr(monitor, "DATABASE_TIMEOUT_S", 0.1)
    async with Proxy(postgresql_url) as proxy:
        server = await start_server(proxy.url)
        proxy.fall_silent()
        assert (await server.http.get("/readyz")).status_code == 503
        samples = await scrape(server)
    assert samples["rushdeck_database_up"] == 0
    assert "rushdeck_races:running" not in samples


async def test_metrics_count_what_happened(server):
    before = await scrape(server)
    ada, bob = await server.guests(2)
    await server.lobby([bob], seats=2)
    race = await server.race([ada])
    await stock_pool(server.db, "thieves-rush")
    socket = await server.socket(race, ada)
    await socket.play(["d"] * 3)
    await socket.move(4, "r")

    after = await scrape(server)
    grown = {name: value - before.get(name, 0) for name, value in after.items()}
    assert grown["rushdeck_sockets"] == 1
    assert grown["rushdeck_moves_total"] == grown["rushdeck_batch_moves_sum"] == 3
    assert grown["rushdeck_rejections_total:illegal_move"] == 1
    assert grown["rushdeck_ack_seconds_count"] == grown["rushdeck_commit_seconds_count"] > 0
    assert grown["rushdeck_requests_total:201"] == 4
    assert (after["rushdeck_races:waiting"], after["rushdeck_races:running"]) == (1, 1)
    assert after["rushdeck_pool_deals:thieves-rush"] == len(winning_lines("thieves-rush"))
    assert after["rushdeck_pool_deals:double-gold-rush"] == 0
    assert after["rushdeck_database_up"] == 1


async def test_the_series_to_alert_on_are_there_before_the_first_failure(sqlite_url, fork_server):
    samples = await scrape(await fork_server(sqlite_url))
    assert samples["rushdeck_rejections_total:unavailable"] == 0
    assert samples["rushdeck_rejections_total:internal"] == 0
    assert [samples[f"rushdeck_requests_total:{status}"] for status in (429, 500, 503)] == [0] * 3


async def test_a_blocked_event_loop_shows_as_lag(sqlite_server):
    before = await scrape(sqlite_server)
    asyncio.get_running_loop().call_soon(time.sleep, monitor.SAMPLE_EVERY_S + 0.2)

    async def has_lagged():
        name = "rushdeck_loop_lag_seconds_sum"
        return (await scrape(sqlite_server))[name] - before[name] >= 0.19

    await eventually(has_lagged)
