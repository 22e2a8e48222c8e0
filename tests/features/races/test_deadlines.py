from random import Random

from sqlalchemy import insert, select

from rushdeck.features.races.model.lifecycle import OUTAGE_MS
from rushdeck.features.races.store.due import due_to_expire
from rushdeck.features.races.tables import races, seats
from rushdeck.infra.common.identifiers import new_id


async def test_a_long_sweep_is_not_an_outage(sqlite_server):
    server, sweep = sqlite_server, sqlite_server.services.deadlines.sweep
    race = await server.race(await server.guests(2))
    async with sweep.lock:
        for _ in range(3):
            server.clock.advance(OUTAGE_MS / 2000)
            for job in server.services.scheduler.jobs:
                if job is not sweep:
                    await job.run()
    await server.run_jobs()
    assert not (await server.get(f"/races/{race['id']}"))["outage"]


async def test_a_start_does_not_wait_for_thousands_of_overdue_races(server):
    (ada,) = await server.guests(1)
    template = await server.race([ada], time_limit_s=10)
    sweep = server.services.deadlines.sweep
    async with sweep.lock:
        await server.db.write(copy_race, template["id"], 3000)
        server.clock.advance(20)
        race = await server.race([ada], countdown_s=3)
        socket = await server.socket(race, ada)
    sweep.run_by(server.clock.now())
    server.clock.advance(3)
    await server.services.deadlines.starts.run()

    assert (await socket.next("state"))["race"]["starts_at"] == race["starts_at"]
    assert len(await server.db.read(due_to_expire, 5000)) > 2000
    sweep.stop()


def copy_race(conn, race_id, copies):
    race = conn.execute(select(races).where(races.c.id == race_id)).mappings().one()
    seat = dict(conn.execute(select(seats).where(seats.c.race_id == race_id)).mappings().one())
    del seat["id"]
    ids = [new_id(Random(number)) for number in range(copies)]
    conn.execute(insert(races), [{**race, "id": id_, "kind": "match"} for id_ in ids])
    conn.execute(insert(seats), [{**seat, "race_id": id_} for id_ in ids])


async def test_an_edit_as_of_the_past_does_not_backdate_a_start(server):
    """Presence that has waited for the race's lock is stored as of when it was seen."""
    (ada,) = await server.guests(1)
    race = await server.race([ada], countdown_s=3, time_limit_s=60)
    seen_at = server.clock.now() + 4000

    def store_late(conn):
        server.clock.advance(8)
        with server.services.editor.editing(conn, race["id"], seen_at) as edited:
            return edited

    started = await server.services.db.write(store_late)
    assert (started.status, started.starts_at) == ("running", server.clock.now())


async def test_a_late_start_costs_the_players_no_time(server):
    (ada,) = await server.guests(1)
    race = await server.race([ada], countdown_s=3, time_limit_s=60)
    socket = await server.socket(race, ada)
    server.clock.advance(8)
    await server.run_jobs()

    state = await socket.next("state")
    assert state["race"]["starts_at"] == state["now"] != race["starts_at"]
    await server.pass_time(59)
    assert (await socket.move(1, "d"))["at_ms"] == 59_000
