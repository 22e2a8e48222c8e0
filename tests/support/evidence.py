"""Games with the timing that a test wants."""

from itertools import cycle

from sqlalchemy import update

from rushdeck.features.deals.tables import dailies
from rushdeck.features.races.tables import races

RUN_OF_THE_STOCK = ["d"] * 17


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
