from sqlalchemy import update

from rushdeck.features.connections.service.lease_expiry import LEASE_MS
from rushdeck.features.connections.store import read_leases
from rushdeck.features.connections.tables import leases
from tests.support.competition import COUNTDOWN_S, VARIANT, paired, stock
from tests.support.presence import (
    MOMENT_S,
    act,
    arrive,
    finished_race,
    hang_up,
    inbox_of,
    look,
    told,
)
from tests.support.server import running_server


async def connected(server, race, who=None):
    return [seat["connected"] for seat in (await look(server, race, who))["seats"]]


async def presence(server, who):
    profile = await server.get(f"/players/{who.id}")
    return profile["online"], profile["current_race"]


async def test_a_player_is_online_until_their_last_socket_closes(server):
    ada = await server.sign_up()
    assert await presence(server, ada) == (False, None)
    for socket, is_online in zip(
        [await server.inbox(ada), await server.inbox(ada)], (True, False), strict=True
    ):
        await hang_up(server, socket)
        await server.pass_time(MOMENT_S)
        assert await presence(server, ada) == (is_online, None)


async def test_a_first_tab_can_see_that_the_second_has_closed_and_gets_the_start(sqlite_server):
    server = sqlite_server
    ada, bo = players = await server.guests(2)
    race = await server.lobby(players)
    await act(server, race, ada, "ready")
    first, inbox = await arrive(server, race, ada), await server.inbox(ada)
    second = await arrive(server, race, ada)
    assert await first.close_code() == 4409
    assert await connected(server, race, ada) == [True, False]
    await hang_up(server, second)
    await server.pass_time(MOMENT_S)
    assert await connected(server, race, ada) == [False, False]
    await act(server, race, bo, "ready")
    await told(inbox, lambda races: races[0]["status"] == "running")
    assert (await server.socket(race, ada)).state["board"]


async def test_a_profile_names_a_running_race_only_if_it_is_public(sqlite_server):
    server = sqlite_server
    await stock(server)
    ada, bo = players = await server.guests(2)
    await server.race(players)
    await server.post(f"/daily/{VARIANT}/today/attempt", ada)
    await server.lobby([ada], seats=2, listed=True)
    await server.pass_time(COUNTDOWN_S)
    assert await presence(server, ada) == (False, None)
    listed = await server.race([bo], listed=True)
    assert await presence(server, bo) == (False, listed["id"])
    match = await paired(server, ada, bo)
    await arrive(server, match, ada)
    assert await presence(server, ada) == (True, match["id"])


async def test_a_player_who_hides_their_presence_shows_it_nowhere(sqlite_server):
    server = sqlite_server
    await stock(server)
    ada, bo = await server.guests(2)
    race = await paired(server, ada, bo)
    sockets = [await arrive(server, race, who) for who in (ada, bo, None)]
    await server.request("PATCH", "/me", ada, json={"show_presence": False})
    version = (await look(server, race))["version"]
    shown = [await s.next("race", where=lambda m: m["race"]["version"] == version) for s in sockets]
    seats = [message["race"]["seats"][0] for message in shown]
    assert [seat["connected"] for seat in seats] == [True, None, None]
    assert [bool(seat["claimable_at"]) for seat in seats] == [True, True, False]
    assert await presence(server, ada) == (False, None)
    assert await presence(server, bo) == (True, None)
    assert not (await server.get("/players", name=ada.name))["players"][0]["online"]
    assert (await server.get("/matches"))["races"] == []
    await server.request("PATCH", "/me", ada, json={"show_presence": True})
    assert await presence(server, ada) == (True, race["id"])


async def test_the_time_that_a_lobby_closes_does_not_tell_when_a_hidden_host_left(sqlite_server):
    server = sqlite_server
    ada, bo = players = await server.guests(2)
    await server.request("PATCH", "/me", ada, json={"show_presence": False})
    offer = await act(server, await finished_race(server, players), ada, "rematch")
    await server.pass_time(60)
    views = [await look(server, offer), await look(server, offer, bo), *await inbox_of(server, bo)]
    assert [view["closes_at"] for view in views] == [None] * 3
    assert (await inbox_of(server, ada))[0]["closes_at"] == "2026-03-10T12:10:00Z"


async def test_the_sockets_of_a_process_that_has_stopped_expire(database_url, start_server):
    async with running_server(database_url) as stopped:
        ada = await stopped.sign_up()
        race = await stopped.lobby([ada], seats=2)
        await stopped.inbox(ada)
        await arrive(stopped, race, ada)
        stopped.services.scheduler.is_draining = True
    server = await start_server(database_url, clock=stopped.clock)
    await server.pass_time(LEASE_MS / 1000 - 1)
    assert (await presence(server, ada), await connected(server, race)) == ((True, None), [True])
    await server.pass_time(1)
    assert (await presence(server, ada), await connected(server, race)) == ((False, None), [False])
    assert await server.db.read(read_leases) == {}


async def test_a_process_that_was_taken_for_stopped_stores_its_sockets_again(server):
    ada = await server.sign_up()
    race = await server.lobby([ada], seats=2)
    await arrive(server, race, ada)
    await server.db.write(lambda conn: conn.execute(update(leases).values(renewed_at=None)).close())
    await server.run_jobs()
    assert await connected(server, race) == [False]
    await server.pass_time(MOMENT_S)
    assert await connected(server, race) == [True]
