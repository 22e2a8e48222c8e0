"""Evidence that a test plants, for what reads it."""

import msgspec
from sqlalchemy import delete, insert

from rushdeck.features.fairplay.model.findings import Code, Finding
from rushdeck.features.fairplay.tables import evidence
from rushdeck.features.races.store.read import load_race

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
