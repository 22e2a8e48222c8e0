import csv

import pytest
from sqlalchemy import update

from rushdeck.app.wiring import create_admin
from rushdeck.features.races.store.read import load_race
from rushdeck.features.tournaments.service import standings
from rushdeck.features.tournaments.store import scores
from rushdeck.features.tournaments.tables import entrants, games
from tests.support.competition import play
from tests.support.tournaments import LIVE, WINDOW, Event

NAMES = ["Ada", "Bo", "Cy", "Di"]


async def test_the_worst_round_is_dropped_once_enough_have_been_played(server):
    event = await Event.make(server, [LIVE, WINDOW, WINDOW], NAMES[:3], drop_worst=1)
    await event.play_round(1, {"Ada": 3, "Bo": 2, "Cy": 2})
    await event.play_round(2, {"Ada": 1, "Bo": 3, "Cy": 2})
    assert await event.table() == [
        (1, "Bo", 1500, [500, 1000]),
        (2, "Ada", 1333, [1000, 333]),
        (3, "Cy", 1166, [500, 666]),
    ]

    await event.do("start")
    race = await event.attempt("Ada", 3)
    await event.pass_time(3)
    await play(server, race, event["Ada"], 1)
    live = await event.entries()
    assert [r["dropped"] for r in live[0]["rounds"]] == [False, True, False]
    assert (live[0]["points"], live[0]["foundation"]) == (2000, 4)
    await event.do("end-round")
    assert await event.entries() == live


async def test_only_the_leaders_go_on_with_ties_and_they_rank_above_the_rest(server):
    event = await Event.make(server, [{**LIVE, "qualify": 2}, LIVE], NAMES)
    await event.play_round(1, {"Ada": 3, "Bo": 2, "Cy": 2, "Di": 1})
    assert [e["out_after"] for e in await event.entries()] == [None, None, None, 1]
    assert await event.refused("join", await server.sign_up()) == (409, "entry_closed")

    await event.do("strike", player=event["Ada"].id, round=1)
    await event.do("kick", player=event["Cy"].id)
    assert await event.table() == [(1, "Bo", 833, [833]), (2, "Di", 333, [333]), (3, "Ada", 0, [0])]
    await event.play_round(2, {"Di": 1})
    assert await event.refused("rounds/2/attempt", event["Ada"]) == (403, "forbidden")

    await event.do("strike", player=event["Ada"].id, round=1, struck=False)
    assert await event.table() == [
        (1, "Di", 1250, [250, 1000]),
        (2, "Bo", 625, [625, 0]),
        (3, "Ada", 1000, [1000]),
    ]


async def test_pages_around_and_csv_agree_whatever_the_size_of_a_batch(server, monkeypatch):
    monkeypatch.setattr(scores, "ROWS_PER_WRITE", 2)
    monkeypatch.setattr(standings, "RESULTS_PER_READ", 2)
    names = ["=1+1", 'Bo, "B"', "Cy", "Di", "Ed"]
    event = await Event.make(server, [LIVE, LIVE], names)
    await event.play_round(1, dict(zip(names, [4, 3, 3, 3, 1], strict=True)))
    whole = await event.entries()
    assert [entry["rank"] for entry in whole] == [1, 2, 2, 2, 5]
    assert await event.entries(limit=2) == whole
    around = await server.get(f"{event.path}/standings", around=whole[3]["player"]["id"], limit=3)
    assert (around["entries"], around["total"]) == (whole[2:], 5)

    text = (await server.request("GET", f"{event.path}/standings.csv")).content.decode("utf-8-sig")
    rows = list(csv.DictReader(text.splitlines()))
    assert [row["player_id"] for row in rows] == [entry["player"]["id"] for entry in whole]
    assert (rows[0]["name"], rows[0]["round_1"], rows[0]["round_2"]) == ("'=1+1", "1000", "")
    assert names[1] in [row["name"] for row in rows]


async def test_a_large_fields_order_is_kept_for_a_moment_but_not_past_its_round(
    sqlite_server, monkeypatch
):
    monkeypatch.setattr(standings, "SMALL_FIELD", 1)
    event = await Event.make(sqlite_server, [LIVE], NAMES)
    await event.do("start")
    race = await event.attempt("Ada", 1)
    await event.pass_time(10)

    async def points():
        return [entry["points"] for entry in await event.entries()]

    assert await points() == [0] * 4
    await play(sqlite_server, race, event["Ada"], 1)
    assert await points() == [0] * 4
    await event.pass_time(1)
    assert await points() == [1000, 0, 0, 0]
    await play(sqlite_server, race, event["Bo"], 2)
    await event.do("end-round")
    assert await points() == [1000, 500, 0, 0]


async def test_a_rebuild_makes_them_again_and_an_operators_strike_and_ban_count(server):
    event = await Event.make(server, [WINDOW, LIVE], NAMES[:3])
    await event.play_round(1, {"Ada": 3, "Bo": 2, "Cy": 1})
    await event.play_round(2, {"Ada": 1, "Bo": 2})
    right, admin = await event.entries(), create_admin(server.db, server.clock)

    def damage(conn):
        conn.execute(update(games).values(points=7))
        conn.execute(update(entrants).values(points=9, time_ms=1, won=False))

    await server.db.write(damage)
    assert await event.entries() != right
    assert [(await admin.rebuild.tournaments()).repaired for _ in range(2)] == [1, 0]
    assert await event.entries() == right

    await admin.set_struck((await event.attempt("Bo", 1))["id"], None, True)
    await admin.set_banned(await admin.find("Cy"), True)
    assert await event.table() == [(1, "Ada", 1500, [1000, 500]), (2, "Bo", 1000, [0, 1000])]


@pytest.mark.parametrize("is_running", [True, False])
async def test_an_organisers_strike_moves_the_tables_stored_ranks(sqlite_server, is_running):
    server = sqlite_server
    event = await Event.make(server, [LIVE], NAMES[:2])
    await event.do("start")
    await server.pass_time(60)
    race = await event.attempt("Ada", 1)
    await play(server, race, event["Ada"], 2)
    if is_running:
        await event.do("strike", player=event["Ada"].id, round=1)
    await play(server, race, event["Bo"], 1)
    await event.do("strike", player=event["Ada"].id, round=1)
    stored = await server.db.read(load_race, race["id"])
    assert {seat.player.name: seat.rank for seat in stored.seats} == {"Ada": 2, "Bo": 1}


async def test_a_commentator_is_shown_somebody_who_plays_before_a_no_show(sqlite_server):
    server, voice = sqlite_server, await sqlite_server.sign_up()
    event = await Event.make(server, [LIVE], NAMES[:3])
    await server.request("PUT", f"{event.path}/commentators/{voice.id}", event.organiser)
    await event.do("start")
    race = await event.attempt("Ada", 1)
    await event.pass_time(10)
    last = race["seats"][-1]["player"]
    await server.post(f"/races/{race['id']}/moves", event[last["name"]], n=1, move="d")
    (shown,) = (await server.get(f"{event.path}/commentary", voice, limit=1))["boards"]
    assert shown["player"] == last


async def test_a_commentator_follows_the_leaders_or_pinned_players_and_can_never_enter(server):
    event = await Event.make(server, [LIVE], NAMES[:3])
    voice, path = await server.sign_up("Voice"), f"{event.path}/commentary"
    for who in (event.organiser, event["Ada"]):
        naming = f"{event.path}/commentators/{who.id}"
        assert await server.refused("PUT", naming, event.organiser) == (403, "forbidden")
        assert await server.refused("GET", path, who) == (403, "forbidden")
    await server.request("PUT", f"{event.path}/commentators/{voice.id}", event.organiser)

    await event.do("start")
    race = await event.attempt("Ada", 1)
    assert [shown["board"] for shown in (await server.get(path, voice))["boards"]] == [None] * 3
    await event.pass_time(10)
    await play(server, race, event["Cy"], 2)
    for n in (1, 2):
        ack = await server.post(f"/races/{race['id']}/moves", event["Bo"], n=n, move="d")
        shown = (await server.get(path, voice, players=event["Bo"].id, limit=2))["boards"]
        assert [(s["player"]["name"], s["pinned"]) for s in shown] == [("Bo", True), ("Ada", False)]
        assert shown[0]["board"] == ack["board"]

    await server.request("DELETE", f"{event.path}/commentators/{voice.id}", event.organiser)
    assert await server.refused("GET", path, voice) == (403, "forbidden")
    assert await event.refused("join", voice) == (403, "forbidden")
    assert [named["active"] for named in (await event.get())["commentators"]] == [False]
