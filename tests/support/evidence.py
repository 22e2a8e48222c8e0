"""Games with the timing that a test wants, and planted evidence for what only reads it."""

from itertools import cycle

import msgspec
from sqlalchemy import delete, insert, update

from rushdeck.features.deals.tables import dailies
from rushdeck.features.fairplay.model.findings import Code, Finding
from rushdeck.features.fairplay.tables import evidence
from rushdeck.features.races.store.read import load_race
from rushdeck.features.races.tables import races

RUN_OF_THE_STOCK = ["d"] * 17
EVEN_PACE = Finding(Code.EVEN_PACE, "The pauses were too even.", [1, 2, 3])


async def plant_evidence(server, race, seat=0, findings=(EVEN_PACE,)):
    """Make an open entry about a seat of a finished race."""

    def plant(conn):
        stored = load_race(conn, race["id"])
        game = stored.seat(seat)
        conn.execute(delete(evidence).filter_by(seat_id=game.id))
        row = {"seat_id": game.id, "player_id": game.player_id, "ended_at": stored.finished_at}
        signals = msgspec.json.encode(findings).decode()
        conn.execute(insert(evidence), {**row, "status": "open", "signals": signals})

    await server.db.write(plant)


async def play_at(server, race, who, moves, *pauses_ms, resign=True):
    """The pauses come before the moves, in rotation."""
    socket = await server.socket(race, who)
    if any(pauses_ms):
        for n, (move, pause_ms) in enumerate(zip(moves, cycle(pauses_ms)), 1):
            server.clock.advance(pause_ms / 1000)
            assert (await socket.move(n, move))["type"] == "ack"
    else:
        await socket.play(moves)
    await socket.raw.close()
    if resign:
        await server.post(f"/races/{race['id']}/resign", who)


async def play_like_a_person(server, race, who, moves):
    await play_at(server, race, who, moves, 400, 900, 350, 600, 2500)


async def without_solutions(server):
    """So that a test can play the winning line as if it were a player's own."""

    def forget(conn):
        for table in (dailies, races):
            conn.execute(update(table).values(solution=""))

    await server.db.write(forget)
