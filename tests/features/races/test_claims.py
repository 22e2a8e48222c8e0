from tests.support.competition import VARIANT, paired, play, stock
from tests.support.presence import act, arrive, hang_up, inbox_of, look, refusal


async def why_not(server, race, who):
    status, _, message = await refusal(server, f"/races/{race['id']}/claim", who)
    assert status == 409
    return message


async def test_the_wait_for_a_rival_who_walked_away_is_shown_and_can_be_ended(server):
    ada, bo = players = await server.guests(2)
    race = await server.race(players)
    waiting, leaving = await server.socket(race, ada), await server.socket(race, bo)
    await leaving.play(["d"])
    await server.pass_time(30)
    await hang_up(server, leaving)
    assert "your own game" in await why_not(server, race, ada)
    await act(server, race, ada, "resign")
    await server.pass_time(119)
    shown = await waiting.next("race", where=lambda m: m["race"]["seats"][1]["away_since"])
    seat = shown["race"]["seats"][1]
    assert (seat["connected"], seat["away_since"], seat["claimable_at"]) == (
        False,
        "2026-03-10T12:00:30Z",
        "2026-03-10T12:02:30Z",
    )
    assert "in 1 s" in await why_not(server, race, ada)
    await server.pass_time(1)
    claimed = await act(server, race, ada, "claim")
    seat = claimed["seats"][1]
    assert (claimed["status"], seat["status"], seat["ended_by"]) == (
        "finished",
        "resigned",
        "claim",
    )
    assert "No player is left" in await why_not(server, race, ada)
    replay = await server.get(f"/races/{race['id']}/replay")
    assert [event["move"] for event in replay["seats"][1]["events"]] == ["d", "resign"]


async def test_only_those_who_are_away_are_resigned(sqlite_server):
    server = sqlite_server
    ada, thinker, mover, poller, _ = players = await server.guests(5)
    race = await server.race(players)
    await act(server, race, ada, "resign")
    await server.socket(race, thinker)
    await server.pass_time(100)
    await act(server, race, mover, "moves", n=1, move="d")
    await server.get(f"/races/{race['id']}/board", poller)
    await server.pass_time(100)
    claimed = await act(server, race, ada, "claim")
    assert [seat["ended_by"] for seat in claimed["seats"]] == [None, None, None, None, "claim"]
    await server.pass_time(399)
    assert (await act(server, race, ada, "claim"))["seats"][1]["status"] == "playing"
    await server.pass_time(1)
    assert (await act(server, race, ada, "claim"))["status"] == "finished"


async def test_a_rival_who_leaves_the_front_page_open_during_a_match_can_be_claimed(sqlite_server):
    server = sqlite_server
    await stock(server)
    ada, bo = await server.guests(2)
    race = await paired(server, ada, bo)
    await play(server, race, ada, cards=1)
    await server.inbox(bo)
    for _ in range(4):
        await server.get(f"/daily/{VARIANT}/today", bo)
        await server.pass_time(30)
    claimed = await act(server, race, ada, "claim")
    assert (claimed["rated"], [seat["rank"] for seat in claimed["seats"]]) == (True, [1, 2])


async def test_the_inbox_is_no_sign_of_life_in_a_match(sqlite_server):
    server = sqlite_server
    await stock(server)
    ada, bo = await server.guests(2)
    race = await paired(server, ada, bo)
    await arrive(server, race, ada)
    for _ in range(4):
        await hang_up(server, await server.inbox(bo))
        await inbox_of(server, bo)
        await server.pass_time(31)
    assert [seat["ended_by"] for seat in (await look(server, race))["seats"]] == [None, "absence"]


async def test_an_outage_makes_nobody_away(sqlite_server):
    server = sqlite_server
    ada, _ = players = await server.guests(2)
    race = await server.race(players)
    await act(server, race, ada, "resign")
    server.clock.advance(200)
    await server.run_jobs()
    assert "in 120 s" in await why_not(server, race, ada)
