"""Claims on a database. tests/cli/serve/test_command.py has them between real processes."""

import asyncio
import contextlib
from pathlib import Path

import asyncpg
import pytest

from rushdeck.infra.db import server_lock
from rushdeck.infra.db.server_lock import InUse, hold_server_lock
from rushdeck.infra.db.url import parse_url
from tests.support.api import PATIENCE_S, eventually
from tests.support.proxy import Proxy


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(server_lock, "RENEW_EVERY_S", 0.05)
    monkeypatch.setattr(server_lock.FileLock, "timeout_s", 0)
    monkeypatch.setattr(server_lock.AdvisoryLock, "timeout_s", 0.2)


async def can_claim(url, **options):
    with contextlib.suppress(InUse):
        async with hold_server_lock(parse_url(url), **options):
            return True
    return False


@pytest.mark.parametrize("first", [False, True], ids=["alone", "shared"])
async def test_only_shared_claims_on_postgresql_admit_each_other(database_url, impatient, first):
    async with hold_server_lock(parse_url(database_url), shared=first):
        assert not await can_claim(database_url)
        may_share = first and database_url.startswith("postgresql")
        assert await can_claim(database_url, shared=True) is may_share
    assert await can_claim(database_url)


async def test_a_file_is_known_under_another_name(sqlite_url, tmp_path, impatient):
    (tmp_path / "link.db").symlink_to(Path(parse_url(sqlite_url).database))
    async with hold_server_lock(parse_url(sqlite_url)):
        assert not await can_claim(f"sqlite:///{tmp_path}/link.db")


async def test_the_claim_of_a_machine_that_lost_power_is_outwaited(postgresql_url):
    async with Proxy(postgresql_url) as proxy:
        crashed = server_lock.AdvisoryLock(parse_url(proxy.url), shared=False)
        assert await crashed.hold()
        proxy.fall_silent()
        assert await can_claim(postgresql_url)
    await crashed.release()


END_THE_HOLDER = """
    SELECT pg_terminate_backend(pid) FROM pg_locks JOIN pg_database ON oid = database
    WHERE locktype = 'advisory' AND granted AND datname = current_database()
"""


async def test_a_claim_is_taken_again_when_its_connection_is_lost(postgresql_url, impatient):
    conn = await asyncpg.connect(postgresql_url)
    async with hold_server_lock(parse_url(postgresql_url)):
        holders = END_THE_HOLDER.replace("pg_terminate_backend(pid)", "pid")
        first = await conn.fetchval(holders)
        assert await conn.fetchval(END_THE_HOLDER)

        async def has_new_holder():
            return await conn.fetchval(holders) not in (None, first)

        await eventually(has_new_holder)
    await conn.close()


async def test_a_holder_whose_claim_went_to_another_is_told_to_stop(postgresql_url, impatient):
    conn, rival = await asyncpg.connect(postgresql_url), await asyncpg.connect(postgresql_url)
    lost = asyncio.Event()

    async def be_ousted():
        async with hold_server_lock(parse_url(postgresql_url), on_loss=lost.set):
            waiting = asyncio.create_task(
                rival.execute(f"SELECT pg_advisory_lock({server_lock.ADVISORY_LOCK_ID})")
            )
            await eventually(lambda: conn.fetchval("SELECT 1 FROM pg_locks WHERE NOT granted"))
            await conn.execute(END_THE_HOLDER)
            await waiting
            await asyncio.wait_for(lost.wait(), PATIENCE_S)

    with pytest.raises(InUse, match="Another Rushdeck server"):
        await be_ousted()
    assert lost.is_set()
    await asyncio.gather(conn.close(), rival.close())
