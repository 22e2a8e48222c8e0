import pytest

from rushdeck.app.wiring import create_admin
from rushdeck.features.races.model import lobby
from rushdeck.features.races.model.race import Race
from rushdeck.protocol import Player
from tests.support.presence import act, arrive, departed, hang_up, inbox_of, look, refusal


async def listed(server, **query):
    return [race["id"] for race in (await server.get("/races", status="waiting", **query))["races"]]


async def test_a_kicked_player_cannot_come_back_unless_invited(server):
    ada, bo, cy = await server.guests(3)
    race = await server.lobby([ada, bo])
    kicked = await act(server, race, ada, "kick", seat=1, player=bo.id)
    assert departed(kicked) == departed(await look(server, race, bo)) == [(bo.id, "kicked")]
    status, _, message = await refusal(server, f"/races/{race['id']}/join", bo)
    assert (status, "removed you" in message) == (403, True)

    joined = await act(server, race, cy, "join")
    second_tap = await act(server, race, ada, "kick", seat=1, player=bo.id)
    assert second_tap == joined
    await act(server, race, cy, "leave")
    await act(server, race, ada, "invite", players=[bo.id])
    assert (await act(server, race, bo, "ready"))["seats"][1]["ready"]


async def test_the_host_removes_a_bot_and_cancels_and_is_told_what_they_cannot_do(sqlite_server):
    server = sqlite_server
    ada, bo = players = await server.guests(2)
    race = await server.lobby(players, seats=3)
    path = f"/races/{race['id']}"
    await act(server, race, ada, "bots")
    assert len((await act(server, race, ada, "kick", seat=2, player="bot-2"))["seats"]) == 2
    counting = f"/races/{(await server.race(players, countdown_s=3))['id']}"
    for target, who, seat, status, cause in [
        (f"{path}/kick", bo, 0, 403, "Only the host"),
        (f"{path}/cancel", bo, 0, 403, "Only the host"),
        (f"{path}/kick", ada, 0, 400, "your own seat"),
        (f"{path}/kick", ada, 2, 404, "Nobody sits in seat 2"),
        (f"{counting}/kick", ada, 1, 409, "already started"),
        (f"{counting}/cancel", ada, 1, 409, "already started"),
    ]:
        answer = await refusal(server, target, who, seat=seat)
        assert (answer[0], cause in answer[2]) == (status, True), answer
    cancelled = await act(server, race, ada, "cancel")
    assert (cancelled["status"], cancelled["cancel_reason"]) == ("cancelled", "host")
    assert await act(server, race, ada, "cancel") == cancelled


async def test_the_role_passes_to_somebody_who_is_there_and_stays_with_them(server):
    ada, _, cy = players = await server.guests(3)
    race = await server.lobby(players, seats=4)
    hosts, watching = await arrive(server, race, ada), await arrive(server, race, cy)
    await server.pass_time(100)
    await hang_up(server, hosts)
    await server.pass_time(59)
    assert (await look(server, race))["host"] == 0
    await server.pass_time(1)
    await watching.next("race", where=lambda message: message["race"]["host"] == 2)
    await arrive(server, race, ada)
    assert await server.refused("POST", f"/races/{race['id']}/cancel", ada) == (403, "forbidden")
    assert (await act(server, race, cy, "leave"))["host"] == 0


async def test_a_host_who_only_polls_keeps_the_role_and_the_listing(sqlite_server):
    server = sqlite_server
    ada, bo = players = await server.guests(2)
    race = await server.lobby(players, seats=3, listed=True)
    await arrive(server, race, bo)
    for _ in range(4):
        await server.pass_time(45)
        assert (await look(server, race, ada))["host"] == 0
    assert await listed(server) == [race["id"]]


@pytest.mark.parametrize("is_listed", [False, True])
async def test_a_link_lives_while_its_host_waits_on_the_page(sqlite_server, is_listed):
    server = sqlite_server
    ada, bo = await server.guests(2)
    race = await server.lobby([ada], seats=2, listed=is_listed)
    await arrive(server, race, ada)
    await act(server, race, ada, "ready")
    await server.pass_time(3600)
    assert await listed(server) == [race["id"]] * is_listed
    await act(server, race, bo, "join")
    assert (await act(server, race, bo, "ready"))["status"] == "running"


async def test_no_race_starts_against_a_host_who_got_ready_long_ago_and_left(sqlite_server):
    server = sqlite_server
    ada, bo = await server.guests(2)
    race = await server.lobby([ada], seats=2)
    await act(server, race, ada, "ready")
    await server.pass_time(600)
    assert not (await look(server, race))["seats"][0]["ready"]
    await act(server, race, bo, "join")
    assert (await act(server, race, bo, "ready"))["starts_at"] is None


async def test_a_listed_lobby_without_its_host_is_unlisted_and_closed_despite_visitors(server):
    ada, visitor = await server.guests(2)
    race = await server.lobby([ada], seats=3, listed=True)
    await server.pass_time(59)
    assert await listed(server) == [race["id"]]
    await server.pass_time(1)
    assert await listed(server) == []
    await server.pass_time(420)
    await act(server, race, visitor, "join")
    left = await act(server, race, visitor, "leave")
    assert (left["off_list"], left["closes_at"]) == (True, "2026-03-10T12:10:00Z")
    await server.pass_time(120)
    assert (await look(server, race))["cancel_reason"] == "expired"


async def test_a_listed_lobby_is_listed_again_when_its_host_returns(sqlite_server):
    server, ada = sqlite_server, await sqlite_server.sign_up()
    race = await server.lobby([ada], seats=2, listed=True)
    await server.pass_time(500)
    assert (await inbox_of(server, ada))[0]["off_list"]
    await arrive(server, race, ada)
    assert await listed(server) == [race["id"]]
    assert (await look(server, race))["closes_at"] == race["closes_at"]


async def test_the_oldest_of_eleven_listed_lobbies_is_on_the_next_page(sqlite_server):
    server, made = sqlite_server, []
    for host in await server.guests(11):
        made.append((await server.lobby([host], seats=13, listed=True))["id"])
        server.clock.advance(1)
    first = await server.get("/races", status="waiting", limit=10)
    assert await listed(server, cursor=first["next"]) == made[:1]


async def test_a_ban_during_the_countdown_resigns_the_seat_at_the_start(sqlite_server):
    server = sqlite_server
    ada, bo = players = await server.guests(2)
    race = await server.race(players, countdown_s=3)
    admin = create_admin(server.db, server.clock)
    await admin.set_banned(await admin.find(bo.id), True)
    await server.pass_time(3)
    seat = (await look(server, race))["seats"][1]
    assert (seat["status"], seat["ended_by"]) == ("resigned", "removal")
    await act(server, race, ada, "resign")
    replay = await server.get(f"/races/{race['id']}/replay")
    assert replay["seats"][1]["events"] == [{"n": 1, "at_ms": 0, "move": "resign"}]


def test_a_race_remembers_only_so_many_departures_and_forgets_kicks_last():
    race = Race(id="", variant="", seed="", capacity=2, creator_id="", created_at=0, active_at=0)
    for number in range(lobby.MAX_DEPARTURES + 1):
        seat = lobby.seat_player(race, Player(str(number), "Guest"), 0)
        lobby.unseat(race, seat, "declined" if number else "kicked", 0)
    assert len(race.departures) == lobby.MAX_DEPARTURES
    assert [gone.player.id for gone in race.departures[:2]] == ["0", "2"]
