"""No statement may grow with the games stored. On SQLite, many run on the event loop."""

import contextlib
import re
import sqlite3

import pytest
from sqlalchemy import Engine, event

from rushdeck.features.races.tables import IS_UNFINISHED
from tests.support.clubs import found
from tests.support.competition import BOARDS, DAILY, DAY_S, attempt, duel, seek, stock

STAY_SMALL = {"alembic_version", "dailies", "deal_pool", "leases", "pulse", "queue", "race_changes"}
STAY_SMALL |= {"club_scores", "club_places"}  # Subqueries with a row for each member of one club.
STAY_SMALL |= {"latest_games", "latest_races"}  # Subqueries with a limit.
STAY_SMALL |= {"name_blocklist"}  # It has a limit of entries.
STAY_SMALL |= {"checkpoints"}  # Only running games have one.
STAY_SMALL |= {"origin_key"}  # It has one row.
ONLY_PENDING_ROWS = re.compile(r"SCAN races USING (COVERING )?INDEX ix_races_unnumbered")


@pytest.fixture
def statements():
    """Each that any engine runs, with its latest parameters."""
    seen = {}

    def note(conn, cursor, statement, parameters, context, many):
        seen[statement] = parameters[0] if isinstance(parameters, list) else parameters

    event.listen(Engine, "before_cursor_execute", note)
    yield seen
    event.remove(Engine, "before_cursor_execute", note)


async def invite_and_look_around(server, ada, bob):
    await server.request("PATCH", "/me", bob, json={"invitations_from": "rivals"})
    await server.inbox(bob)
    race = await server.lobby([ada], seats=3, invite=[bob.id], title="Again")
    await server.post(f"/races/{race['id']}/join", await server.sign_up())
    await server.socket(race, ada)
    await server.pass_time(1)
    await server.request("PUT", f"/me/blocks/{ada.id}", bob)
    await server.lobby([bob])
    for path in (
        "/me/inbox",
        "/me/blocks",
        "/matches",
        "/results?cursor=latest",
        "/players?name=p",
    ):
        await server.get(path, bob)
    await server.run_jobs()


async def test_nothing_in_a_day_of_competition_reads_a_whole_table_or_board(
    statements, sqlite_url, start_server
):
    server = await start_server(sqlite_url)
    await stock(server)
    ada, bob = await server.guests(2)
    await attempt(server, ada, cards=104)
    await server.post(f"/races/{(await seek(server, ada))['id']}/leave", ada)
    await duel(server, ada, bob)
    await server.pass_time(DAY_S)
    club = await found(server, ada, bob)
    for board in (f"{DAILY}/2026-03-10/leaderboard", f"{BOARDS}/week/current"):
        for flagged in (True, False):
            await server.get(board, around=ada.id, flagged=flagged)
            await server.get(board, ada, around=ada.id, flagged=flagged, club=club.id)
            await server.get(board, ada, bots=True, flagged=flagged, club=club.id)
    await server.get(f"{club.path}/members", ada)
    await server.get("/me/clubs", ada)
    await server.request("DELETE", f"{club.path}/members/{(await server.sign_up()).id}", ada)
    await server.post(f"{club.path}/invite-code", ada)
    for path in (DAILY, f"/players/{ada.id}", f"/players/{ada.id}/races"):
        await server.get(path, ada)
    await invite_and_look_around(server, ada, bob)
    await server.request("DELETE", "/me", ada)

    scans = {}
    with contextlib.closing(sqlite3.connect(server.db.url.database)) as conn:
        for statement, parameters in statements.items():
            plan = conn.execute(f"EXPLAIN QUERY PLAN {statement}", parameters).fetchall()
            assert "ix_board_rows_order (board=?)" not in str(plan), "It reads a whole board."
            if IS_UNFINISHED in statement:
                assert "ix_seats_unfinished" in str(plan), "It reads all of a player's games."
            tables = re.findall(r"SCAN (?:TABLE )?([a-z_]+)", ONLY_PENDING_ROWS.sub("", str(plan)))
            scans |= dict.fromkeys(tables, statement)
    assert "queue" in scans
    assert {table: scans[table] for table in scans.keys() - STAY_SMALL} == {}
