"""Whatever an earlier schema stored opens whole in this one. See `database_fixture.py`."""

import gzip
import json

import pytest
from sqlalchemy import MetaData, create_engine, delete, func, insert, select

from rushdeck.features.players.tables import players
from rushdeck.infra.common.times import to_datetime
from rushdeck.infra.db.migrate import migrate, with_schema_locked
from rushdeck.infra.db.url import parse_url
from tests.release.database_fixture import FOLDER
from tests.support.api import Guest
from tests.support.server import ManualClock

SCHEMAS = sorted(path.name.partition(".")[0] for path in FOLDER.glob("*.db.gz"))


def unpacked(name):
    return gzip.decompress((FOLDER / f"{name}.gz").read_bytes())


def tables_of(conn):
    """As they are in the database, and not as today's code has them."""
    metadata = MetaData()
    metadata.reflect(conn)
    return metadata.sorted_tables


def rows_in(path):
    engine = create_engine(f"sqlite:///{path}")
    with engine.connect() as conn:
        rows = {
            table.name: conn.execute(select(table)).mappings().all() for table in tables_of(conn)
        }
    engine.dispose()
    return rows


def empty_tables(conn):
    return [table.name for table in tables_of(conn) if not conn.execute(select(table)).first()]


def load_into_postgresql(conn, rows):
    for table in tables_of(conn):
        conn.execute(delete(table))
        conn.execute(insert(table), rows[table.name])
        if (column := table.autoincrement_column) is not None:
            sequence = func.pg_get_serial_sequence(table.name, column.name)
            conn.execute(select(func.setval(sequence, func.max(column))))


def only_what_was_in(then, now):
    """Answers may gain fields."""
    if isinstance(then, dict) and isinstance(now, dict):
        return {key: only_what_was_in(then[key], now[key]) for key in then if key in now}
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return list(map(only_what_was_in, then, now))
    return now


async def with_banned_names_hidden(server, answers):
    """Revision 0003's release showed them. Each must still be stored, to be replaced here."""
    banned = select(players.c.name).where(players.c.banned_at.is_not(None))
    text = json.dumps(answers)
    for name in await server.db.read(lambda conn: conn.scalars(banned).all()):
        text = text.replace(f'"name": {json.dumps(name)}', '"name": "Banned player"')
    return json.loads(text)


def without_empty_first_places(answers):
    """Revision 0003's release gave both players of its one Thieves Rush duel, a 0-0, a first."""
    profiles = [answer for answer in answers.values() if "variants" in answer]
    for record in (record for profile in profiles for record in profile["variants"]):
        if record.get("variant") == "thieves-rush" and record["firsts"] == 1:
            record["firsts"] = 0
    return answers


async def check_answers_and_play_on(start_server, url, record):
    server = await start_server(url, clock=ManualClock(to_datetime(record["now_ms"])))
    player = Guest(**record["player"])
    answers = await with_banned_names_hidden(server, record["answers"])
    for path, then in without_empty_first_places(answers).items():
        assert only_what_was_in(then, await server.get(path, player)) == then, path

    await server.post("/tokens", name=player.name, password=record["password"])
    await server.post(f"/races/{record['running_race']}/moves", player, n=3, move="d")
    await server.race([player, await server.sign_up()])


@pytest.mark.parametrize("schema", SCHEMAS)
async def test_a_kept_database_is_upgraded_gives_the_same_answers_and_plays_on(
    schema, blank_database_url, tmp_path, start_server
):
    url, record = parse_url(blank_database_url), json.loads(unpacked(f"{schema}.json"))
    (file := tmp_path / "blank.db").write_bytes(unpacked(f"{schema}.db"))
    if url.get_backend_name() == "postgresql":
        await migrate(url, schema)
        await with_schema_locked(url, lambda conn: load_into_postgresql(conn, rows_in(file)))
    await check_answers_and_play_on(start_server, blank_database_url, record)


@pytest.mark.parametrize("schema", SCHEMAS)
async def test_a_kept_postgresql_dump_is_upgraded_gives_the_same_answers_and_plays_on(
    schema, postgresql, start_server
):
    """Unlike copied rows, a dump has the column types, indexes and sequences of its release."""
    url = await postgresql.create_database()
    postgresql.restore(url, unpacked(f"{schema}.postgresql.sql"))
    assert await with_schema_locked(parse_url(url), empty_tables) == []
    record = json.loads(unpacked(f"{schema}.postgresql.json"))
    await check_answers_and_play_on(start_server, url, record)


def test_a_database_is_kept_and_each_has_rows_in_every_table(tmp_path):
    assert SCHEMAS
    for schema in SCHEMAS:
        (file := tmp_path / f"{schema}.db").write_bytes(unpacked(f"{schema}.db"))
        assert [name for name, rows in rows_in(file).items() if not rows] == []
