import asyncio
import contextlib
import sqlite3
import subprocess
import sys
from pathlib import Path

from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext

from rushdeck.app.schema import SCHEMA
from rushdeck.infra.db.migrate import migrate, with_schema_locked
from rushdeck.infra.db.url import parse_url
from tests.support.process import RUSHDECK, clean_environment

CHECKOUT = Path(__file__).parents[3]


def differences(conn):
    context = MigrationContext.configure(conn, opts={"compare_server_default": True})
    return compare_metadata(context, SCHEMA)


async def test_the_migrations_make_exactly_the_tables_that_the_code_defines(blank_database_url):
    url = parse_url(blank_database_url)
    assert await with_schema_locked(url, differences)
    await migrate(url)
    assert await with_schema_locked(url, differences) == []


async def test_processes_that_migrate_at_once_all_succeed(blank_database_url):
    command = [*RUSHDECK, "migrate", "--database-url", blank_database_url]
    processes = [
        await asyncio.create_subprocess_exec(*command, stdout=subprocess.PIPE) for _ in range(3)
    ]
    said = {(await process.communicate())[0] for process in processes}
    assert [process.returncode for process in processes] == [0, 0, 0]
    assert len(said) == 1
    assert b"is at schema" in said.pop()


async def test_a_migration_waits_while_sqlite_refuses_to_switch_to_wal(tmp_path, monkeypatch):
    path = tmp_path / "new.db"
    with contextlib.closing(sqlite3.connect(path, check_same_thread=False)) as other:
        other.execute("BEGIN IMMEDIATE")
        monkeypatch.setattr("rushdeck.infra.db.migrate.time.sleep", lambda _: other.rollback())
        assert await migrate(parse_url(f"sqlite:///{path}")) is not None
        assert not other.in_transaction


async def test_a_current_sqlite_database_opens_without_the_lock_that_moves_need(tmp_path):
    path = tmp_path / "in-use.db"
    url = parse_url(f"sqlite:///{path}")
    revision = await migrate(url)
    with contextlib.closing(sqlite3.connect(path)) as server:
        server.execute("BEGIN IMMEDIATE")
        assert await migrate(url) == revision


def test_alembic_upgrades_from_the_checkout(blank_database_url):
    environment = clean_environment(RUSHDECK_DATABASE_URL=blank_database_url)
    alembic = [sys.executable, "-m", "alembic", "upgrade", "head"]
    subprocess.run(alembic, cwd=CHECKOUT, env=environment, check=True)
    assert asyncio.run(with_schema_locked(parse_url(blank_database_url), differences)) == []
