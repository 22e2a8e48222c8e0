from functools import partial

import pytest

from rushdeck.features.accounts.store import change_account
from rushdeck.protocol import AccountChange
from tests.support.competition import COUNTDOWN_S, DAY_S, VARIANT, duel, paired, rating, seek, stock
from tests.support.presence import act, hang_up, inbox_of, look, refusal


def seated(race):
    return [seat["player"]["id"] for seat in race["seats"]]


async def declare_bot(server, who):
    assert (await server.request("PATCH", "/me", who, json={"bot": True})).is_success


@pytest.mark.parametrize("later_s", [0, 10])
async def test_a_player_who_closed_the_tab_is_not_paired_and_loses_the_place(server, later_s):
    await stock(server)
    ada, bo = await server.guests(2)
    search = await seek(server, ada)
    await hang_up(server, await server.socket(search, ada))
    server.clock.advance(later_s)
    assert seated(await seek(server, bo)) == [bo.id]
    await server.get("/me", ada)
    await server.pass_time(30 - later_s)
    assert (await look(server, search))["cancel_reason"] == "absent"


@pytest.mark.parametrize("way_back", ["socket", "asking", "polling"])
async def test_a_player_who_comes_back_in_time_is_paired(sqlite_server, way_back):
    server = sqlite_server
    await stock(server)
    ada, bo = await server.guests(2)
    search = await seek(server, ada)
    await hang_up(server, await server.socket(search, ada))
    await server.pass_time(1)
    await seek(server, bo)
    ways = {
        "socket": server.socket,
        "asking": lambda *_: seek(server, ada),
        "polling": partial(look, server),
    }
    await ways[way_back](search, ada)
    await server.pass_time(1)
    assert seated(await look(server, search)) == [ada.id, bo.id]


async def test_a_player_who_only_polls_keeps_their_thirty_seconds(sqlite_server):
    server = sqlite_server
    await stock(server)
    ada, bo = await server.guests(2)
    await seek(server, ada)
    await server.pass_time(29)
    assert seated(await seek(server, bo)) == [ada.id, bo.id]


async def test_a_larger_match_does_not_start_with_a_closed_socket(sqlite_server):
    server = sqlite_server
    await stock(server)
    gone, *others = await server.guests(4)
    await hang_up(server, await server.socket(await seek(server, gone, seats=3), gone))
    races = [await seek(server, other, seats=3) for other in others]
    assert [bool(race["starts_at"]) for race in races] == [False, False, True]
    assert set(seated(races[-1])) == {other.id for other in others}
    assert races[-1]["unrated_reason"] == "seats"


async def test_a_match_whose_player_never_gets_the_board_is_unrated_and_says_so(server):
    await stock(server)
    ada, absent = await server.guests(2)
    await seek(server, absent)
    race = await seek(server, ada)
    await server.pass_time(COUNTDOWN_S)
    socket = await server.socket(race, ada)
    await server.pass_time(29)
    assert (await look(server, race))["rated"]
    await server.pass_time(1)
    warned = await socket.next("race", where=lambda message: not message["race"]["rated"])
    assert warned["race"]["unrated_reason"] == "no_board"
    await act(server, race, ada, "resign")
    assert (await seek(server, ada, only_new=True))["id"] != race["id"]
    await server.pass_time(120)
    assert (await look(server, race))["status"] == "finished"
    assert [await rating(server, who) for who in (ada, absent)] == [None, None]


async def test_the_fourth_match_of_a_pair_and_one_with_an_outage_say_why(sqlite_server):
    server = sqlite_server
    await stock(server)
    ada, bo, cy = await server.guests(3)
    assert [(await duel(server, ada, bo))["unrated_reason"] for _ in range(3)] == [None] * 3
    fourth = await paired(server, ada, bo)
    assert (fourth["status"], fourth["unrated_reason"]) == ("waiting", "pair_limit")
    await act(server, fourth, ada, "resign")
    race = await paired(server, ada, cy)
    server.clock.advance(40)
    await server.run_jobs()
    assert (await look(server, race))["unrated_reason"] == "outage"
    assert (await server.race([ada]))["unrated_reason"] is None


async def test_declaring_a_bot_while_queued_moves_the_player_to_the_bots_queue(server):
    await stock(server)
    ada, person = await server.guests(2)
    robot = await server.sign_up(bot=True)
    bots, search = await seek(server, robot), await seek(server, ada)
    await declare_bot(server, ada)
    assert (await look(server, search))["moved_to"] == bots["id"]
    assert seated(await seek(server, ada)) == [robot.id, ada.id]
    assert seated(await seek(server, person)) == [person.id]


async def test_a_new_bot_leaves_a_larger_lobby_to_the_people_in_it(sqlite_server):
    server = sqlite_server
    await stock(server)
    ada, bo = await server.guests(2)
    await seek(server, ada, seats=3)
    search = await seek(server, bo, seats=3)
    await declare_bot(server, ada)
    assert seated(await look(server, search)) == [bo.id]
    (entry,) = await inbox_of(server, ada)
    assert (entry["capacity"], entry["taken"]) == (3, 1)


async def test_a_new_bot_is_not_paired_with_a_person_even_before_it_is_moved(sqlite_server):
    server = sqlite_server
    await stock(server)
    ada, person = await server.guests(2)
    await seek(server, ada)
    await server.db.write(change_account, ada.id, AccountChange(bot=True))
    assert seated(await seek(server, person)) == [person.id]


async def test_a_quick_match_can_ask_to_be_told_of_a_match_that_it_already_has(sqlite_server):
    server = sqlite_server
    await stock(server)
    ada, bo = await server.guests(2)
    search = await seek(server, ada, only_new=True)
    assert await seek(server, ada, only_new=True) == search
    other_game = {"variant": "thieves-rush", "only_new": True}
    assert await refusal(server, "/matchmaking", ada, **other_game) == (
        409,
        "race_started",
        "You are already searching for a match of Double Gold Rush.",
    )
    await seek(server, bo)
    assert "already in a match" in (await refusal(server, "/matchmaking", ada, **other_game))[2]
    assert (await seek(server, ada, variant="thieves-rush"))["id"] == search["id"]


async def test_a_player_who_keeps_dodging_matches_waits_longer_each_time(server):
    await stock(server, copies=4)
    dodger, rival = await server.guests(2)

    async def dodge(*, looks_late=False):
        await seek(server, dodger)
        race = await seek(server, rival)
        await server.pass_time(COUNTDOWN_S)
        await server.get(f"/races/{race['id']}/board", rival)
        if looks_late:
            await server.pass_time(30)
            await server.get(f"/races/{race['id']}/board", dodger)
        for who in (dodger, rival):
            race = await act(server, race, who, "resign")
        assert race["unrated_reason"] == "no_board"

    await dodge()
    await dodge(looks_late=True)
    for wait_s in (300, 600):
        await dodge()
        answer = await server.request("POST", "/matchmaking", dodger, json={"variant": VARIANT})
        assert (answer.status_code, answer.headers.get("Retry-After")) == (429, str(wait_s))
        assert f"search again in {wait_s // 60} min" in answer.text
        await act(server, await seek(server, rival), rival, "leave")
        await server.pass_time(wait_s)
    await server.pass_time(DAY_S)
    await dodge()
    assert seated(await seek(server, dodger)) == [dodger.id]
