from datetime import UTC, datetime, timedelta

import msgspec
from sqlalchemy import select

from rushdeck.features.clubs.store import write
from rushdeck.features.clubs.tables import clubs, removals
from tests.support.clubs import found, roles
from tests.support.operating import invoke
from tests.support.server import ManualClock

FORBIDDEN = (403, "forbidden")


async def join(server, club, who, code=None):
    """The status, and the caller's role or the refusal's message."""
    body = {"invite_code": club.code if code is None else code}
    response = await server.request("POST", f"{club.path}/join", who, json=body)
    answer = response.json()
    return response.status_code, answer.get("role") or answer["error"]["message"]


async def give(server, club, caller, who, role):
    path = f"{club.path}/members/{who.id}"
    return (await server.request("PUT", path, caller, json={"role": role})).status_code


async def remove(server, club, caller, who):
    return (await server.request("DELETE", f"{club.path}/members/{who.id}", caller)).status_code


async def leave(server, club, who):
    assert (await server.request("POST", f"{club.path}/leave", who)).status_code == 204


async def test_a_code_is_forgiven_what_chat_adds_and_a_wrong_one_is_named(sqlite_server):
    server = sqlite_server
    ada, bo, cy = await server.guests(3)
    club = await found(server, ada)
    server.clock.advance(1)
    seen = await server.get(club.path, invite_code=club.code)
    assert (seen["name"], seen["role"], seen["invite_code"]) == ("Night Owls", None, None)
    for wrong in ("", club.code[:-1], club.code + "a", "ключ\x00"):
        status, message = await join(server, club, bo, wrong)
        assert (status, "invite code is wrong" in message) == (403, True)
    pasted = f" {club.code[:9].upper()}\u200b\n{club.code[9:]}.\xa0"
    assert await join(server, club, bo, pasted) == (200, "member")

    await server.post(f"{club.path}/invite-code", ada)
    assert await join(server, club, bo) == (200, "member")
    assert "has been replaced" in (await join(server, club, cy))[1]
    assert await server.refused("GET", f"{club.path}?invite_code={club.code}") == FORBIDDEN
    assert await roles(server, club, bo) == [(ada.id, "owner"), (bo.id, "member")]


async def test_bad_input_is_named(server):
    ada, bo = await server.guests(2)
    club = await found(server, ada)
    for name in (" ", "x" * 61, "a\x00b"):
        for method, path in (("POST", "/clubs"), ("PATCH", club.path)):
            assert await server.refused(method, path, ada, json={"name": name}) == (
                400,
                "bad_request",
            )
    for method, path in [
        ("GET", "/clubs/%00"),
        ("POST", "/clubs/%00/leave"),
        ("POST", f"/clubs/{'a' * 20}/invite-code"),
        ("DELETE", f"{club.path}/members/%00"),
        ("PUT", f"{club.path}/members/%00"),
        ("PUT", f"{club.path}/members/{bo.id}"),
        ("GET", "/leaderboards/thieves-rush/fastest?club=%00"),
    ]:
        assert await server.refused(method, path, ada, json={"role": "admin"}) == (404, "not_found")
    assert await server.refused("GET", f"{club.path}/members?cursor=x", ada) == (400, "bad_cursor")


async def test_a_removed_player_needs_a_new_code_and_nobody_else_does(server, monkeypatch):
    monkeypatch.setattr(write, "MAX_REMOVALS", 2)
    ada, bo, cy, di = await server.guests(4)
    club = await found(server, ada, bo, cy)
    await leave(server, club, cy)
    assert await join(server, club, cy) == (200, "member")
    await leave(server, club, cy)
    for who in (bo, bo, cy):
        assert await remove(server, club, ada, who) == 204
        status, message = await join(server, club, who)
        assert (status, "You were removed" in message) == (403, True)
    assert await join(server, club, di) == (200, "member")

    await remove(server, club, ada, di)  # One too many to remember.
    assert "has been replaced" in (await join(server, club, di))[1]
    code = (await server.get(club.path, ada))["invite_code"]
    assert await join(server, club, bo, code) == (200, "member")
    assert await roles(server, club, bo) == [(ada.id, "owner"), (bo.id, "member")]


async def test_an_admin_removes_only_members_and_the_owner_can_hand_over(sqlite_server):
    server = sqlite_server
    ada, bo, cy, di = await server.guests(4)
    club = await found(server, ada, bo, cy, di)
    assert [await give(server, club, ada, who, "admin") for who in (bo, cy, ada)] == [200, 200, 400]
    assert (await server.get(club.path, bo))["invite_code"] == club.code
    assert await give(server, club, bo, bo, "owner") == 403
    assert [await remove(server, club, bo, who) for who in (ada, cy, di)] == [403, 403, 204]
    assert [await give(server, club, ada, cy, "owner") for _ in range(2)] == [200, 200]
    assert await give(server, club, ada, cy, "member") == 403
    assert await remove(server, club, cy, bo) == 204
    assert await roles(server, club, ada) == [(ada.id, "admin"), (cy.id, "owner")]


async def test_a_club_outlives_its_owners_and_closes_with_its_last_member(server):
    ada, bo, cy, di, gone = await server.guests(5)
    club = await found(server, ada, bo, cy, di, gone)
    await give(server, club, ada, di, "admin")
    await remove(server, club, ada, gone)
    export = await server.request("GET", "/me/export", bo)
    assert msgspec.json.decode(export.content)["clubs"] == [await server.get(club.path, bo)]

    for who in (ada, gone):
        await server.request("DELETE", "/me", who)
    assert await server.db.read(lambda conn: conn.execute(select(removals)).all()) == []
    assert await roles(server, club, bo) == [(bo.id, "member"), (cy.id, "member"), (di.id, "owner")]
    for _ in range(2):
        await leave(server, club, di)
    assert await roles(server, club, bo) == [(bo.id, "owner"), (cy.id, "member")]
    assert await remove(server, club, bo, bo) == 204
    await server.request("DELETE", "/me", cy)

    assert await join(server, club, bo) == await join(server, club, bo, "")
    assert await join(server, club, bo) == (409, "This club closed when its last member left.")
    kept = select(clubs.c.name, clubs.c.invite_code)
    assert await server.db.read(lambda conn: conn.execute(kept).one()) == ("Closed club", "")


async def test_a_banned_owner_is_succeeded_at_once(server, database_url):
    async def admin(command, who):
        assert (
            await invoke("admin", command, who.id, "--database-url", database_url)
        ).exit_code == 0

    ada, bo, cy = await server.guests(3)
    club = await found(server, ada, bo, cy)
    await admin("ban", ada)
    assert await roles(server, club, cy) == [
        (ada.id, "member"),
        (bo.id, "owner"),
        (cy.id, "member"),
    ]
    await admin("unban", ada)
    assert (await server.get(club.path, ada))["role"] == "owner"

    await admin("ban", ada)
    await admin("ban", bo)
    assert (await server.get(club.path, cy))["invite_code"] == club.code
    assert await give(server, club, cy, bo, "owner") == 403
    assert await give(server, club, cy, bo, "admin") == 200
    await admin("unban", ada)
    assert await roles(server, club, cy) == [(ada.id, "member"), (bo.id, "admin"), (cy.id, "owner")]


async def test_pruning_keeps_the_guests_who_are_in_a_club(database_url, start_server):
    clock = ManualClock(datetime.now(UTC) - timedelta(days=40))
    server = await start_server(database_url, clock=clock)
    founder, heir, removed = await server.guests(3)
    club = await found(server, founder, heir, removed)
    await remove(server, club, founder, removed)
    await leave(server, club, founder)
    await invoke("admin", "prune", "--database-url", database_url)
    for who in (founder, removed):
        assert await server.refused("GET", f"/players/{who.id}") == (404, "not_found")
    assert await roles(server, club, heir) == [(heir.id, "owner")]
