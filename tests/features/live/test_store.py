import asyncio

from rushdeck.features.live.store.moves import SeatMoves, append_to_race
from rushdeck.features.races.model.race import SeatEvent
from rushdeck.features.races.store.event_log import read_logs
from rushdeck.features.races.store.read import load_race


async def running_race(server, seats):
    race = await server.race(await server.guests(seats))
    return await server.db.read(load_race, race["id"])


def run(race, seat, *numbers, status="playing"):
    events = [SeatEvent(seat, n, n, "d", 0, status) for n in numbers]
    return SeatMoves(race.id, race.seats[seat].id, events, 0)


def append(db, editor, batch, now):
    return db.write_first(append_to_race, editor, batch, lambda: now)


async def stored_moves(server, race):
    logs = await server.db.read(read_logs, race)
    return [[event.move for event in log] for log in logs.values()]


async def test_one_seats_conflict_fails_no_other_seat(server):
    race, now = await running_race(server, 3), server.clock.now()
    await append(server.db, server.services.editor, [run(race, 0, 1)], now)
    batch = [run(race, 0, 1, 2), run(race, 1, 1, 2), run(race, 2, 2)]
    assert await append(server.db, server.services.editor, batch, now) == {race.seats[1].id}
    assert await stored_moves(server, race) == [["d"], ["d", "d"], []]


async def test_no_move_is_stored_after_a_timeout(server):
    race = await running_race(server, 1)
    await server.pass_time(race.time_limit_s)
    for n in (1, 2):
        assert not await append(
            server.db, server.services.editor, [run(race, 0, n)], server.clock.now()
        )
    assert await stored_moves(server, race) == [["timeout"]]


async def test_of_two_writers_with_the_same_number_one_wins(server):
    race, now = await running_race(server, 1), server.clock.now()
    tries = [append(server.db, server.services.editor, [run(race, 0, 1)], now) for _ in range(4)]
    assert sum(map(len, await asyncio.gather(*tries))) == 1


async def test_seats_that_end_together_finish_the_race(server):
    race, now = await running_race(server, 4), server.clock.now()
    ends = [[run(race, seat, 1, status="lost")] for seat in range(4)]
    await asyncio.gather(*(append(server.db, server.services.editor, batch, now) for batch in ends))
    assert (await server.get(f"/races/{race.id}"))["status"] == "finished"


async def test_sqlite_syncs_every_commit(sqlite_server):
    def pragmas(conn):
        names = ("journal_mode", "synchronous", "foreign_keys")
        return [conn.exec_driver_sql(f"PRAGMA {name}").scalar() for name in names]

    assert await sqlite_server.db.write(pragmas) == ["wal", 2, 1]
