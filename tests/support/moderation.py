"""Moderators, and cases for them to look at."""

import msgspec
from sqlalchemy import delete, insert, update

from rushdeck.app.wiring import create_admin
from rushdeck.features.fairplay.model.findings import Finding
from rushdeck.features.fairplay.tables import evidence
from rushdeck.features.players.tables import players
from rushdeck.features.races.store.read import load_race

EVEN_PACE = Finding("even_pace", "The pauses were all alike.", [1, 2])


async def new_moderator(server, name=None, *, revoked=False):
    await make_moderator(server, guest := await server.sign_up(name))
    if revoked:
        await create_admin(server.db, server.clock).set_moderator(guest, False)
    return guest


async def make_moderator(server, player):
    """Their password's hash is made up, since hashing is slow."""
    theirs = update(players).filter_by(id=player.id).values(password_hash="none")
    await server.db.write(lambda conn: conn.execute(theirs).close())
    await create_admin(server.db, server.clock).set_moderator(player, True)


async def plant_evidence(server, race, number=0, findings=(EVEN_PACE,)):
    """In place of whatever the server makes of the game."""

    def plant(conn):
        seat = load_race(conn, race["id"]).seat(number)
        conn.execute(delete(evidence).filter_by(seat_id=seat.id))
        row = {"seat_id": seat.id, "player_id": seat.player_id, "ended_at": server.clock.now()}
        signals = msgspec.json.encode(findings).decode()
        conn.execute(insert(evidence).values(**row, status="open", signals=signals))

    await server.run_jobs()
    await server.db.write(plant)


async def logged(server, moderator, *fields, **query):
    """The log's actions since the moderators were named, oldest first, each with these fields."""
    entries = (await server.get("/moderation/log", moderator, **query))["actions"]
    return [
        (entry["action"], *(entry[field] for field in fields)) if fields else entry["action"]
        for entry in reversed(entries)
        if entry["action"] != "grant"
    ]
