import csv
import io

from sqlalchemy import update

from rushdeck.features.clubs.model import ClubLimits
from rushdeck.features.clubs.store import write
from rushdeck.features.clubs.tables import clubs
from rushdeck.features.leaderboards import service
from rushdeck.infra.common.cursors import encode_cursor
from rushdeck.infra.runtime.limits import Limits
from tests.support.clubs import found
from tests.support.competition import (
    BOARDS,
    DAILY,
    DAY_S,
    attempt,
    enter_results,
    establish,
    every_page,
    stock,
)

TODAY = f"{DAILY}/today/leaderboard"


def admit(conn, club, player_ids):
    for player_id in player_ids:
        write.join(conn, club.id, player_id, club.code, ClubLimits(9, 9, 9, 99), 0)


def among(entries, ids):
    """Everybody's entries, narrowed to some players and ranked again."""
    kept = [entry for entry in entries if entry["player"]["id"] in ids]
    return [{**e, "rank": 1 + sum(other["rank"] < e["rank"] for other in kept)} for e in kept]


async def test_a_club_sees_each_board_narrowed_to_its_members(server, monkeypatch):
    monkeypatch.setattr(service, "CSV_ROWS_PER_READ", 4)
    await stock(server)
    ada = await server.sign_up()
    club = await found(server, ada)
    outcomes = [(104 - n % 5 // 3, 9000 + n % 4 * 1000, n % 7 == 0) for n in range(30)]
    ids = (await server.db.write(enter_results, outcomes, server.clock.now()))[::3]
    await server.db.write(admit, club, ids)

    for path in (TODAY, f"{BOARDS}/week/current", f"{BOARDS}/month/current", f"{BOARDS}/fastest"):
        for flagged in (True, False):
            expected = among(await every_page(server, path, flagged=flagged), ids)
            query = {"club": club.id, "flagged": flagged, "limit": 3}
            assert await every_page(server, path, who=ada, **query) == expected
            assert (await server.get(path, ada, **query))["total"] == len(expected)

    expected = among(await every_page(server, TODAY), ids)
    assert [entry["rank"] for entry in expected] == [1, 1, 3, 4, 5, 5, 7, 8, 9, 10]
    for index, first in ((0, 0), (5, 4), (9, 8)):
        around = expected[index]["player"]["id"]
        page = await server.get(TODAY, ada, club=club.id, limit=3, around=around)
        assert (page["entries"], page["total"]) == (expected[first : first + 3], 10)
    past_the_end = await server.get(TODAY, ada, club=club.id, cursor=encode_cursor(0, "a"))
    assert past_the_end == {"entries": [], "next": None, "total": 10}

    text = (await server.request("GET", f"{TODAY}.csv?club={club.id}", ada)).content
    rows = csv.DictReader(io.StringIO(text.decode("utf-8-sig")))
    assert [(int(row["rank"]), row["name"]) for row in rows] == [
        (entry["rank"], entry["player"]["name"]) for entry in expected
    ]

    await server.request("DELETE", f"{club.path}/members/{ids[0]}", ada)
    assert await every_page(server, TODAY, who=ada, club=club.id) == among(expected, ids[1:])
    outsider = f"{TODAY}?club={club.id}&around={ids[0]}"
    assert await server.refused("GET", outsider, ada) == (404, "not_found")


async def test_bots_have_their_own_board_and_a_flagged_week_has_its_stand_in(server):
    await stock(server)
    ada, robot = await server.sign_up(), await server.sign_up(bot=True)
    club = await found(server, ada, robot)
    await attempt(server, ada, cards=2)
    await attempt(server, robot, cards=1)
    await server.pass_time(DAY_S)
    await attempt(server, ada, cards=104, seconds=1)
    for query, who, cards in (
        ({}, ada, 106),
        ({"flagged": False}, ada, 2),
        ({"bots": True}, robot, 1),
    ):
        board = await server.get(f"{BOARDS}/week/current", ada, club=club.id, **query)
        entries = [(e["rank"], e["player"]["id"], e["foundation"]) for e in board["entries"]]
        assert (entries, board["total"]) == ([(1, who.id, cards)], 1)


async def test_ratings_are_ranked_among_the_members(sqlite_server):
    players = await sqlite_server.guests(4)
    await stock(sqlite_server, copies=20)
    await establish(sqlite_server, players)
    club = await found(sqlite_server, players[3], players[1])
    board = await sqlite_server.get(f"{BOARDS}/ratings", players[1], club=club.id)
    assert [(entry["rank"], entry["player"]["id"]) for entry in board["entries"]] == [
        (1, players[1].id),
        (2, players[3].id),
    ]


async def test_a_page_is_charged_by_the_size_of_the_club(sqlite_url, start_server):
    server = await start_server(sqlite_url, limits=Limits(request_burst=110))
    ada = await server.sign_up()
    club = await found(server, ada)
    path = f"{BOARDS}/fastest?club={club.id}"
    assert [(await server.request("GET", path, ada)).status_code for _ in range(3)] == [200] * 3
    await server.db.write(
        lambda conn: conn.execute(update(clubs).values(member_count=10_000)).close()
    )
    assert [(await server.request("GET", path, ada)).status_code for _ in range(3)] == [
        200,
        200,
        429,
    ]
