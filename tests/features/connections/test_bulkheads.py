"""A race that is locked or broken holds up nobody else's presence."""

import contextlib

import pytest
from sqlalchemy import update

from rushdeck.features.connections.service.lease_expiry import LEASE_MS
from rushdeck.features.connections.store import read_leases
from rushdeck.features.races.tables import races
from tests.support.competition import seek, stock
from tests.support.postgresql import frozen_holding
from tests.support.presence import arrive, hang_up, look
from tests.support.server import running_server


async def is_connected(server, race):
    return (await look(server, race))["seats"][0]["connected"]


@contextlib.asynccontextmanager
async def broken(server, race):
    """Editing the race raises, since no policy has its kind."""

    def set_kind(conn, kind):
        conn.execute(update(races).where(races.c.id == race["id"]).values(kind=kind))

    await server.db.write(set_kind, "unknown")
    yield
    await server.db.write(set_kind, race["kind"])


def races_blamed(caplog):
    blamed = [record.race for record in caplog.records if record.exc_info]
    caplog.clear()
    return blamed


@pytest.mark.parametrize("fault", ["broken", "locked"])
async def test_a_search_whose_hang_up_cannot_be_stored_is_left_out_alone(
    postgresql_url, start_server, caplog, fault
):
    server = await start_server(postgresql_url)
    await stock(server)
    ada, bo, cy = await server.guests(3)
    search = await seek(server, ada)
    socket = await arrive(server, search, ada)
    is_broken = fault == "broken"
    async with broken(server, search) if is_broken else frozen_holding(postgresql_url, search):
        await hang_up(server, socket)
        other = await seek(server, bo)
        await arrive(server, other, bo)
        assert await is_connected(server, other)
        assert (await seek(server, cy))["id"] == other["id"] != search["id"]
    assert races_blamed(caplog) == [search["id"]] * is_broken
    await server.pass_time(10)
    assert await is_connected(server, search) is False


async def test_a_broken_race_keeps_nobody_else_of_a_stopped_process_connected(
    sqlite_url, start_server, caplog
):
    async with running_server(sqlite_url) as stopped:
        lobbies = []
        for who in await stopped.guests(3):
            lobbies.append(await stopped.lobby([who], seats=2))
            await arrive(stopped, lobbies[-1], who)
        stopped.services.scheduler.is_draining = True
    server, bad = await start_server(sqlite_url, clock=stopped.clock), lobbies.pop(1)
    async with broken(server, bad):
        await server.pass_time(LEASE_MS / 1000)
        assert [await is_connected(server, race) for race in lobbies] == [False, False]
    assert set(races_blamed(caplog)) == {bad["id"]}
    await server.run_jobs()
    assert (await is_connected(server, bad), await server.db.read(read_leases)) == (False, {})
