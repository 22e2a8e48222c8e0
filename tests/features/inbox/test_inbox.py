import asyncpg
from sqlalchemy import Engine, event, text

from rushdeck.features.races.store.changes import last_change, read_changes
from rushdeck.infra.runtime.limits import Limits
from tests.support.limits import turned_away
from tests.support.presence import act, arrive, inbox_of, told
from tests.support.server import on_both_socket_paths, running_server


@on_both_socket_paths
async def test_an_invitation_is_in_the_inbox_with_all_that_a_notice_needs(server):
    ada, bo, cy = await server.guests(3)
    socket = await server.inbox(bo)
    assert socket.state == {"type": "inbox", "races": [], "rounds": []}
    race = await server.lobby([ada], seats=4, invite=[bo.id, cy.id], title="<b>Lunch</b>")
    host, _, other = (seat["player"] for seat in race["seats"])
    assert (
        await told(socket, bool)
        == await inbox_of(server, bo)
        == [
            {
                "race_id": race["id"],
                "kind": "custom",
                "variant": "thieves-rush",
                "status": "waiting",
                "starts_at": None,
                "role": "invited",
                "host": host,
                "title": "<b>Lunch</b>",
                "invited_by": host,
                "rematch_of": None,
                "players": [host],
                "invited": [other],
                "taken": 3,
                "capacity": 4,
                "time_limit_s": 1800,
                "listed": False,
                "off_list": False,
                "closes_at": "2026-03-11T12:00:00Z",
                "ends_at": None,
                "seat": 1,
                "ready": False,
                "tournament_id": None,
                "ended": False,
                "hosting": False,
            }
        ]
    )
    await act(server, race, bo, "join")
    (entry,) = await told(socket, bool)
    assert (entry["role"], entry["invited_by"]) == ("seated", None)
    await act(server, race, ada, "kick", seat=1)
    assert await told(socket, lambda _: True) == []


@on_both_socket_paths
async def test_a_player_who_got_ready_and_went_elsewhere_is_told_of_the_start(sqlite_server):
    server = sqlite_server
    ada, bo = await server.guests(2)
    race = await server.lobby([ada], seats=2, countdown_s=3)
    await act(server, race, ada, "ready")
    devices = [await server.inbox(ada), await server.inbox(ada)]
    await server.pass_time(300)
    await act(server, race, bo, "join")
    counting = await act(server, race, bo, "ready")
    for device in devices:
        (entry,) = await told(device, lambda races: races[0]["starts_at"])
        assert (entry["status"], entry["starts_at"]) == ("waiting", counting["starts_at"])
    await server.pass_time(3)
    await told(devices[0], lambda races: races[0]["status"] == "running")
    await act(server, race, ada, "resign")
    await told(devices[0], lambda races: races[0]["ended"])
    await act(server, race, bo, "resign")
    await told(devices[0], lambda races: not races)


async def test_a_move_logs_no_change_and_a_connection_sends_no_inbox(sqlite_server):
    server = sqlite_server
    ada, _ = players = await server.guests(2)
    race = await server.race(players)
    inbox = await server.inbox(ada)
    table = await arrive(server, race, ada)
    logged = await server.db.read(last_change)
    await table.play(["d", "d", "d"])
    await server.pass_time(1)
    assert await server.db.read(last_change) == logged
    await inbox.send("ready")
    assert (await inbox.next("error"))["code"] == "bad_message"
    assert inbox.seen[:-1] == [inbox.state]


async def test_no_timer_reads_or_writes_anything_for_an_idle_inboxs_player(sqlite_server):
    server, parameters = sqlite_server, []
    ada = await server.sign_up()
    race = await server.lobby([ada], seats=2)
    await server.inbox(ada)
    await server.pass_time(10)

    def note(conn, cursor, statement, values, *_):
        parameters.append(str(values))

    event.listen(Engine, "before_cursor_execute", note)
    try:
        for _ in range(3):
            await server.pass_time(30)
    finally:
        event.remove(Engine, "before_cursor_execute", note)
    assert parameters
    assert [values for values in parameters if ada.id in values or race["id"] in values] == []


@on_both_socket_paths
async def test_the_socket_needs_a_token_that_keeps_working(sqlite_server):
    server = sqlite_server
    for hello in ({}, {"token": "rd_wrong"}):
        socket = await server.open_socket("/me/ws")
        await socket.send("hello", **hello)
        assert await turned_away(socket) == ("unauthorized", 4401)
    silent, ada = await server.open_socket("/me/ws"), await server.sign_up()
    socket = await server.inbox(ada)
    await server.request("DELETE", "/me", ada)
    await server.pass_time(10)
    assert await turned_away(socket) == ("unauthorized", 4401)
    assert await turned_away(silent) == ("too_slow", 4408)
    assert len(server.services.inbox_feed) == 0


@on_both_socket_paths
async def test_a_socket_that_changes_its_player_gets_only_the_new_ones_inbox(sqlite_server):
    server = sqlite_server
    ada, bo = await server.guests(2)
    await server.lobby([ada])
    socket = await server.inbox(ada)
    await socket.send("hello", token=bo.token)
    assert await told(socket, lambda _: True) == []
    await server.lobby([ada])
    race = await server.lobby([bo])
    assert [entry["race_id"] for entry in await told(socket, lambda _: True)] == [race["id"]]


@on_both_socket_paths
async def test_the_socket_has_the_limits_of_any_other(sqlite_url, start_server):
    server = await start_server(
        sqlite_url, limits=Limits(max_sockets_per_player=1, message_burst=20)
    )
    ada = await server.sign_up()
    first, second = await server.inbox(ada), await server.open_socket("/me/ws")
    await second.send("hello", token=ada.token)
    assert await turned_away(second) == ("rate_limited", 4429)
    for _ in range(4):
        await first.send("hello")
    assert await turned_away(first) == ("rate_limited", 4429)


async def test_a_new_name_reaches_the_inboxes_that_show_it(sqlite_server):
    server = sqlite_server
    ada, bo = await server.guests(2)
    await server.lobby([ada], seats=2, invite=[bo.id])
    socket = await server.inbox(bo)
    await server.request("PATCH", "/me", ada, json={"name": "Ada L"})
    assert (await told(socket, bool))[0]["host"]["name"] == "Ada L"


async def test_an_inbox_is_the_same_after_a_restart(sqlite_url, start_server):
    async with running_server(sqlite_url) as server:
        ada, bo = await server.guests(2)
        races = [await server.lobby([ada], seats=2, invite=[bo.id]), await server.race([bo])]
        before = (await server.inbox(bo)).state
    assert [entry["race_id"] for entry in before["races"]] == [race["id"] for race in races[::-1]]
    assert (await (await start_server(sqlite_url)).inbox(bo)).state == before


async def test_a_change_that_commits_after_a_later_one_is_not_missed(postgresql_url, start_server):
    server = await start_server(postgresql_url)
    ada, bo = await server.guests(2)
    slow = await server.lobby([ada], seats=2)
    socket = await server.inbox(ada)
    conn = await asyncpg.connect(postgresql_url, ssl=False)
    async with conn.transaction():
        await conn.execute("UPDATE races SET title = 'Late' WHERE id = $1", slow["id"])
        await conn.execute("INSERT INTO race_changes (race_id, at) VALUES ($1, 0)", slow["id"])
        await server.lobby([bo], seats=2, invite=[ada.id])
        assert [entry["title"] for entry in await told(socket, bool)] == [None, None]
    await conn.close()
    assert [entry["title"] for entry in await told(socket, bool)] == [None, "Late"]


async def test_the_log_of_changes_is_kept_short_and_inboxes_go_on(sqlite_server):
    server = sqlite_server
    ada = await server.sign_up()
    for _ in range(3):
        await server.lobby([ada])
    socket = await server.inbox(ada)
    await server.pass_time(601)
    assert len(await server.db.read(read_changes, 0, [], 100)) == 1
    await server.lobby([ada])
    assert len(await told(socket, bool)) == 4


async def test_an_open_inbox_forgets_the_name_and_title_of_an_inviter_who_has_left(server):
    ada, bo, cy = await server.guests(3)
    race = await server.lobby([ada, bo], seats=3, invite=[cy.id], title="Ada's birthday")
    await act(server, race, ada, "leave")
    socket = await server.inbox(cy)
    await server.request("PATCH", "/me", ada, json={"name": "Ada L"})
    await told(socket, lambda races: races[0]["invited_by"]["name"] == "Ada L")
    await server.request("DELETE", "/me", ada)
    (entry,) = await told(socket, lambda races: races[0]["invited_by"]["name"] == "Deleted player")
    assert entry["title"] is None


async def test_a_first_inbox_waits_for_a_change_that_thousands_have_overtaken(
    postgresql_url, start_server
):
    server = await start_server(postgresql_url)
    ada = await server.sign_up()
    slow = await server.lobby([ada], seats=2)
    conn = await asyncpg.connect(postgresql_url, ssl=False)
    many = text(
        "INSERT INTO race_changes (race_id, at) SELECT '', 1e15 FROM generate_series(1, 5000)"
    )
    async with conn.transaction():
        await conn.execute("UPDATE races SET title = 'Late' WHERE id = $1", slow["id"])
        await conn.execute("INSERT INTO race_changes (race_id, at) VALUES ($1, 0)", slow["id"])
        await server.db.write(lambda other: other.execute(many).close())
        socket = await server.inbox(ada)
    await conn.close()
    assert [entry["title"] for entry in await told(socket, bool)] == ["Late"]
