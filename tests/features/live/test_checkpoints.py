import pytest
from sqlalchemy import delete, select, update

from rushdeck.features.live.model.checkpoint import encode_game
from rushdeck.features.live.tables import checkpoints
from rushdeck.features.races.model.game import opening
from rushdeck.features.races.tables import events
from tests.support.vectors import line_ending_in

SEED, LINE = line_ending_in("won")
PLAYED = 50


async def stored(db):
    return await db.read(lambda conn: conn.scalars(select(checkpoints.c.n)).all())


@pytest.fixture
async def played(server):
    """A race that is 50 moves in and has a checkpoint, its player, and their acks."""
    ada = await server.sign_up()
    race = await server.race([ada], seed=SEED)
    socket, acks = await server.socket(race, ada), []
    for n, move in enumerate(LINE[:PLAYED], 1):
        server.clock.advance(0.5)
        acks.append(await socket.move(n, move))
    socket.drop()
    await server.run_jobs()
    return race, ada, acks


@pytest.fixture
async def other(played, server, database_url, start_server):
    """A server that has yet to load the game."""
    return await start_server(database_url, clock=server.clock)


async def test_a_game_resumes_without_the_events_before_its_checkpoint(db, played, other):
    race, ada, acks = played
    (n,) = await stored(db)
    await db.write(lambda conn: conn.execute(delete(events).where(events.c.n < n)))
    socket = await other.socket(race, ada)
    assert (socket.state["n"], socket.state["board"]) == (PLAYED, acks[-1]["board"])
    assert (await socket.move(PLAYED + 1, LINE[PLAYED]))["type"] == "ack"


async def test_a_move_from_before_the_checkpoint_gets_its_first_ack_when_resent(played, other):
    race, ada, acks = played
    socket = await other.socket(race, ada)
    for n in (PLAYED, 2, 1, PLAYED):
        assert await socket.move(n, LINE[n - 1]) == acks[n - 1]
    assert (await socket.move(PLAYED + 1, LINE[PLAYED]))["type"] == "ack"


async def test_a_checkpoint_that_the_log_does_not_have_is_ignored(db, played, other):
    race, ada, acks = played
    wrong = encode_game(opening(race["variant"], "another deal")._replace(n=40, at_ms=1))
    await db.write(lambda conn: conn.execute(update(checkpoints).values(n=40, at_ms=1, game=wrong)))
    assert (await other.socket(race, ada)).state["board"] == acks[-1]["board"]


async def test_a_checkpoint_is_deleted_once_its_game_has_ended(db, played, server):
    race, ada, _ = played
    await server.run_jobs()
    assert await stored(db)
    await server.post(f"/races/{race['id']}/resign", ada)
    await server.run_jobs()
    assert await stored(db) == []
