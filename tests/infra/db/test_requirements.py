"""Databases that cannot work are refused at start, with the cause."""

import sqlite3

from rushdeck.infra.db import requirements
from tests.support.cluster import query
from tests.support.operating import invoke, one_line


async def refusal(url):
    return one_line(await invoke("serve", "--port", 0, "--database-url", url))


async def test_an_sqlite_without_returning_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.34.1")
    line = await refusal(f"sqlite:///{tmp_path}/new.db")
    assert "SQLite 3.34.1, and Rushdeck needs 3.35 or later" in line
    assert list(tmp_path.iterdir()) == []


async def test_an_old_postgresql_is_refused(postgresql_url, monkeypatch):
    [(number,)] = await query(postgresql_url, "SHOW server_version_num")
    major = int(number) // 10_000
    monkeypatch.setattr(requirements, "MIN_POSTGRESQL", major + 1)
    assert f"PostgreSQL {major}, and Rushdeck needs {major + 1}" in await refusal(postgresql_url)


async def test_a_latin1_database_is_refused_and_left_empty(postgresql):
    url = await postgresql.create_database(options="ENCODING LATIN1 LOCALE 'C'")
    assert "its encoding is LATIN1" in await refusal(url)
    assert await query(url, "SELECT 1 FROM pg_tables WHERE schemaname = 'public'") == []


async def test_a_database_with_no_encoding_holds_any_name(postgresql, start_server):
    url = await postgresql.create_database(options="ENCODING SQL_ASCII LOCALE 'C'")
    server = await start_server(url)
    player = await server.sign_up("花子 🂡")
    assert (await server.race([player]))["seats"][0]["player"]["name"] == "花子 🂡"


async def test_pgbouncer_in_transaction_mode_is_refused(postgresql, postgresql_url):
    with postgresql.pgbouncer(postgresql_url, "pool_mode = transaction") as url:
        assert "its pooler is in transaction mode" in await refusal(url)
