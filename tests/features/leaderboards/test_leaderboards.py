import asyncio
import csv
import io
from datetime import UTC, datetime
from random import Random

import httpx
import pytest

from benchmarks.leaderboards import DAY_BOARD, draw_result, fill
from rushdeck.features.leaderboards import service as leaderboards
from rushdeck.infra.common.cursors import encode_cursor
from rushdeck.infra.db.database import Unavailable
from tests.support.competition import (
    BOARDS,
    DAILY,
    DAY_S,
    VARIANT,
    attempt,
    enter_results,
    every_page,
    names,
    paired,
    play,
    stock,
)
from tests.support.server import ManualClock

TODAY = f"{DAILY}/today/leaderboard"


@pytest.fixture
async def server(server):
    await stock(server)
    return server


async def test_250_tied_players_appear_once_each_with_one_rank(server, database_url, monkeypatch):
    random = Random(250)
    results = [
        draw_result(random)._replace(foundation=cards, time_ms=time_ms)
        for cards, time_ms in [(50, 1000)] + [(40, 9000)] * 250 + [(40, 9001)]
    ]
    await fill(database_url, results)
    entries = await every_page(server, DAY_BOARD, limit=30)
    assert sorted(e["player"]["id"] for e in entries) == sorted(r.player_id for r in results)
    assert [entry["rank"] for entry in entries] == [1] + [2] * 250 + [252]

    monkeypatch.setattr(leaderboards, "CSV_ROWS_PER_READ", 100)
    rows = csv.DictReader(io.StringIO((await server.request("GET", f"{DAY_BOARD}.csv")).text[1:]))
    assert [(int(row["rank"]), row["race_id"]) for row in rows] == [
        (entry["rank"], entry["race_id"]) for entry in entries
    ]


async def test_a_crowded_first_page_has_every_new_result_at_once_and_a_new_name_in_a_second(server):
    ada = await server.sign_up("Ada")
    await attempt(server, ada, cards=3)
    await server.db.write(enter_results, [(2, 1000, False)] * 55, server.clock.now())

    async def top():
        page = await server.get(TODAY)
        return page["entries"][0]["player"]["name"], page["total"]

    assert await top() == ("Ada", 56)
    await server.request("PATCH", "/me", ada, json={"name": "Grace"})
    await server.db.write(enter_results, [(1, 1000, False)], server.clock.now(), 100)
    assert await top() == ("Ada", 57)
    server.clock.advance(1)
    assert await top() == ("Grace", 57)
    await server.db.write(enter_results, [(9, 1000, False)], server.clock.now(), 200)
    assert await top() == ("Entrant 200", 58)


async def test_pages_and_around_agree_with_a_plain_sort(server):
    random = Random(1)
    times = [0, 1, 119_999, 120_000, 900_000]
    outcomes = [
        (random.choice([0, 1, 60, 104]), random.choice(times), random.random() < 0.3)
        for _ in range(40)
    ]
    ids = await server.db.write(enter_results, outcomes, server.clock.now())
    for flagged in (True, False):
        keys = {
            id_: (-cards, time_ms)
            for id_, (cards, time_ms, mark) in zip(ids, outcomes, strict=True)
            if flagged or not mark
        }
        expected = [
            (1 + sum(key < keys[id_] for key in keys.values()), id_)
            for id_ in sorted(keys, key=lambda id_: (keys[id_], id_))
        ]
        for path in (TODAY, f"{BOARDS}/week/current", f"{BOARDS}/month/current"):
            assert placed(await every_page(server, path, limit=7, flagged=flagged)) == expected
        for index in (0, 1, 9, 16, len(expected) - 1):
            page = await server.get(TODAY, around=expected[index][1], limit=5, flagged=flagged)
            assert placed(page["entries"]) == expected[max(0, index - 2) :][:5]
            assert page["total"] == len(expected)


def placed(entries):
    return [(entry["rank"], entry["player"]["id"]) for entry in entries]


async def test_a_result_that_arrives_between_pages_repeats_nobody(server):
    now = server.clock.now()
    ids = await server.db.write(enter_results, [(9 - i, 5, False) for i in range(4)], now)
    first = await server.get(TODAY, limit=2)
    await server.db.write(enter_results, [(99, 5, False)], now, first=4)
    second = await server.get(TODAY, cursor=first["next"])
    assert placed(second["entries"]) == [(4, ids[2]), (5, ids[3])]


async def test_attempts_that_end_at_once_on_two_processes_are_all_counted(
    server, database_url, start_server
):
    other = await start_server(database_url, clock=server.clock)
    players = await server.guests(12)
    races = [await server.post(f"{DAILY}/today/attempt", who) for who in players]
    assert await names(server, TODAY) == []
    await server.pass_time(3)
    await asyncio.gather(
        *(
            (server, other)[index % 2].post(f"/races/{races[index]['id']}/resign", who)
            for index, who in enumerate(players)
        )
    )
    for path in (TODAY, f"{BOARDS}/week/current", f"{BOARDS}/month/current"):
        assert len(await names(server, path)) == 12


async def test_weeks_and_months_sum_cards_and_then_time(database_url, start_server):
    new_years_eve = ManualClock(datetime(2026, 12, 31, tzinfo=UTC))
    server = await start_server(database_url, clock=new_years_eve)
    await stock(server)
    ada, bob, cyd = await server.guests(3)
    await attempt(server, ada, cards=1, seconds=100)
    await attempt(server, bob, cards=3, seconds=250)
    await server.pass_time(DAY_S)
    second = await attempt(server, ada, cards=2, seconds=100)
    await attempt(server, cyd, cards=4, seconds=900)

    week = await server.get(f"{BOARDS}/week/current")
    assert week["period"] == "2026-W53"
    assert [(e["player"]["id"], e["foundation"], e["time_ms"]) for e in week["entries"]] == [
        (cyd.id, 4, 900_000),
        (ada.id, 3, 200_000),
        (bob.id, 3, 250_000),
    ]
    assert week["entries"][1]["days"][1]["race_id"] == second["id"]
    assert await names(server, f"{BOARDS}/month/2026-12") == [bob.name, ada.name]
    assert await names(server, f"{BOARDS}/month/current") == [cyd.name, ada.name]
    assert await names(server, "/leaderboards/thieves-rush/week/current") == []


async def test_a_flagged_result_is_shown_so_and_can_be_left_out(server):
    ada = await server.sign_up()
    honest = await attempt(server, ada, cards=104, seconds=300)
    await server.pass_time(DAY_S)
    hasty = await attempt(server, ada, cards=104, seconds=5)
    assert (honest["seats"][0]["flagged"], hasty["seats"][0]["flagged"]) == (False, True)
    assert await names(server, TODAY) == [ada.name]
    assert await names(server, TODAY, flagged=False) == []

    for board, with_them, without in (
        ("fastest", 5000, 300_000),
        ("week/current", 305_000, 300_000),
    ):
        (shown,) = (await server.get(f"{BOARDS}/{board}"))["entries"]
        (clean,) = (await server.get(f"{BOARDS}/{board}", flagged=False))["entries"]
        assert (shown["time_ms"], shown["flagged"]) == (with_them, True)
        assert (clean["time_ms"], clean["flagged"]) == (without, False)
    assert [day["race_id"] for day in clean["days"]] == [honest["id"]]


async def test_only_wins_on_a_deal_that_nobody_could_know_set_records(sqlite_server):
    server = sqlite_server
    await stock(server)
    solo, rated, friendly, loser = await server.guests(4)
    practice = await server.race([solo], variant=VARIANT)
    match = await paired(server, rated, loser)
    invited = await server.race([friendly, loser], variant=VARIANT)
    await server.pass_time(90)
    for race, winner in ((practice, solo), (match, rated), (invited, friendly)):
        await play(server, race, winner, cards=104)
    assert await names(server, f"{BOARDS}/fastest") == [solo.name]

    for race in (match, invited):
        await play(server, race, loser, cards=0)
    assert await names(server, f"{BOARDS}/fastest") == [rated.name, solo.name]
    for entry in (await server.get(f"{BOARDS}/fastest"))["entries"]:
        replay = await server.get(f"/races/{entry['race_id']}/replay")
        assert replay["seats"][entry["seat"]]["events"][-1]["at_ms"] == entry["time_ms"]


async def test_declared_bots_have_boards_of_their_own(server):
    ada, turncoat = await server.guests(2)
    robot = await server.sign_up(bot=True)
    for cards, who in enumerate((ada, turncoat, robot)):
        await attempt(server, who, cards)
    await server.request("PATCH", "/me", turncoat, json={"bot": True})
    for path in (TODAY, f"{BOARDS}/month/current"):
        assert await names(server, path) == [ada.name]
        assert await names(server, path, bots=True) == [robot.name, turncoat.name]
    assert robot.name in (await server.request("GET", f"{TODAY}.csv?bots=true")).text


async def test_names_stay_text_in_the_csv(server):
    for cards, name in enumerate(('李, "Li"', "=1+1")):
        await attempt(server, await server.sign_up(name), cards)
    response = await server.request("GET", f"{TODAY}.csv")
    assert response.headers["Content-Type"] == "text/csv; charset=utf-8"
    assert f'filename="{VARIANT}-2026-03-10.csv"' in response.headers["Content-Disposition"]
    rows = csv.DictReader(io.StringIO(response.content.decode("utf-8-sig")))
    assert [(row["rank"], row["name"]) for row in rows] == [("1", "'=1+1"), ("2", '李, "Li"')]


async def test_a_csv_that_fails_midway_does_not_pass_for_whole(sqlite_server, monkeypatch):
    def fail(*_):
        raise Unavailable

    await stock(sqlite_server)
    monkeypatch.setattr(leaderboards, "game_page", fail)
    with pytest.raises(httpx.RemoteProtocolError):
        await sqlite_server.request("GET", f"{TODAY}.csv")


async def test_a_bad_query_is_named(server):
    ada = await server.sign_up()
    for path, refusal in {
        f"{TODAY}?cursor=nonsense": (400, "bad_cursor"),
        f"{TODAY}?cursor={encode_cursor(2**70, 'a')}": (400, "bad_cursor"),
        f"{TODAY}?cursor={encode_cursor(1, 'a')}&around={ada.id}": (400, "bad_request"),
        f"{TODAY}?around={ada.id}": (404, "not_found"),
        f"{TODAY}?around=%00": (404, "not_found"),
        f"{TODAY}?limit=201": (400, "bad_request"),
        f"{BOARDS}/week/2026-W60": (400, "bad_day"),
        f"{BOARDS}/month/2026-04": (404, "not_found"),
        "/leaderboards/spider/ratings": (400, "unknown_variant"),
    }.items():
        assert await server.refused("GET", path) == refusal, path
    assert "a player's id" in (await server.request("GET", f"{TODAY}?around=Ada")).text
    assert (await server.get(TODAY, cursor=encode_cursor(2**62, "a")))["entries"] == []
