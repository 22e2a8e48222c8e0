import asyncio
import json
from dataclasses import replace

import pytest
from sqlalchemy import update

from rushdeck.app.wiring import create_admin
from rushdeck.features.players.tables import players
from rushdeck.infra.runtime.limits import Limits
from rushdeck.protocol import Site
from tests.features.accounts.test_accounts import set_password, sign_in
from tests.features.accounts.test_codes import KEY, code_from, everything_stored, redeem
from tests.support.api import Guest
from tests.support.limits import turned_away
from tests.support.operating import invoke
from tests.support.scenes import read_token, service_key
from tests.support.server import running_server

ROUTE = "/service/players"


async def user(server, key, external_id="7", name="Ada"):
    made = await server.post(ROUTE, key, external_id=external_id, name=name)
    return Guest(made["player"]["id"], made["player"]["name"], made["token"])


async def refused(server, key, external_id="7", name="Ada"):
    return await server.refused("POST", ROUTE, key, json={"external_id": external_id, "name": name})


async def test_an_external_id_is_one_player_however_often_it_is_sent(server):
    key, body = await service_key(server), {"external_id": "7", "name": "Ada"}
    answers = await asyncio.gather(
        *(server.request("POST", ROUTE, key, json=body) for _ in range(4))
    )
    assert sorted(answer.status_code for answer in answers) == [200, 200, 200, 201]
    ada = await user(server, key, name="Renamed on the site")
    assert [a.json()["player"] for a in answers] == [
        {"id": ada.id, "name": "Ada", "bot": False}
    ] * 4
    account = json.loads((await server.request("GET", "/me/export", ada)).text)["account"]
    assert (account["service"], account["external_id"]) == ("forum", "7")
    assert key.token not in await server.db.read(everything_stored)


async def test_a_key_reaches_only_the_players_of_its_own_service(server):
    forum, newer, school = [await service_key(server, n) for n in ("forum", "Forum ", "school")]
    ada, _ = await user(server, forum, "ada"), await server.sign_up("Bo")
    assert (await user(server, newer, "ada")).id == ada.id
    assert await refused(server, school, "ada", "Ada") == (409, "name_taken")
    assert await refused(server, forum, "bo", "Bo") == (409, "name_taken")
    assert (await user(server, forum, "Ada", "Ada L")).id != ada.id


async def test_a_key_does_not_get_the_powers_of_a_moderator_among_its_players(sqlite_server):
    server, key = sqlite_server, await service_key(sqlite_server)
    first = await user(server, key)
    browser = await redeem(server, first, await code_from(server, first))
    await set_password(server, browser)
    await create_admin(server.db, server.clock).set_moderator(first, True)
    for moderator in (browser, await sign_in(server, first)):
        await server.get("/moderation/log", moderator)

    bought = await user(server, key)
    code = await code_from(server, bought)
    await redeem(server, bought, code, retry_key=KEY)
    linked = await redeem(server, bought, code, retry_key=KEY)
    made = replace(bought, token=(await server.post("/me/tokens", linked))["token"])
    for holder in (bought, linked, made):
        answer = await server.request("GET", "/moderation/log", holder)
        assert answer.status_code == 403
        assert "sign in with your password" in answer.json()["error"]["message"]


async def test_a_key_opens_no_inbox(sqlite_server):
    inbox = await sqlite_server.open_socket("/me/ws")
    await inbox.send("hello", token=(await service_key(sqlite_server)).token)
    assert await turned_away(inbox) == ("unauthorized", 4401)


async def test_a_service_has_its_own_allowance_where_sign_up_is_closed(sqlite_url, start_server):
    site = Site("Night Owls", "help@example.org", sign_up_open=False)
    limits = Limits(sign_ups_per_hour=1, service_sign_ups_per_hour=3)
    server = await start_server(sqlite_url, site=site, limits=limits)
    assert await server.get("/site") == {
        "name": "Night Owls",
        "contact": "help@example.org",
        "sign_up_open": False,
    }
    answer = await server.request("POST", "/players", json={"name": "Ada"})
    assert answer.status_code == 403
    assert "help@example.org" in answer.json()["error"]["message"]

    key = await service_key(server)
    for name in ("Ada", "Bo", "Cy"):
        await user(server, key, name, name)
    assert await refused(server, key, "Di", "Di") == (429, "rate_limited")
    ada = await user(server, key, "Ada")
    await redeem(server, ada, await code_from(server, ada))


async def test_a_busy_site_does_not_sign_its_users_devices_out(sqlite_server):
    server, key = sqlite_server, await service_key(sqlite_server)
    first = await user(server, key)
    browser = await redeem(server, first, await code_from(server, first))
    server.clock.advance(1)
    for _ in range(50):
        await user(server, key)
    assert await server.refused("GET", "/me", first) == (401, "unauthorized")
    assert len((await server.get("/me/tokens", browser))["tokens"]) == 51


async def test_a_ban_holds_and_a_deleted_player_starts_afresh(server):
    key = await service_key(server)
    ada = await user(server, key, "ada@forum")
    assert await create_admin(server.db, server.clock).pruner.prune(2**62, False) == (0, 0)
    await server.request("DELETE", "/me", ada)
    assert "ada@forum" not in await server.db.read(everything_stored)
    assert (await user(server, key, "ada@forum")).id != ada.id
    await server.db.write(lambda conn: conn.execute(update(players).values(banned_at=1)))
    assert await refused(server, key, "ada@forum") == (403, "banned")


async def test_every_credential_works_after_a_copy_to_postgresql(
    sqlite_url, postgresql_url, start_server
):
    async with running_server(sqlite_url) as old:
        key = await service_key(old)
        ada = await user(old, key)
        reader = await read_token(old, ada)
        codes = [await code_from(old, ada), await code_from(old, ada, "/me/recovery-code")]
    assert (await invoke("copy-database", sqlite_url, postgresql_url)).exit_code == 0

    new = await start_server(postgresql_url, clock=old.clock)
    assert (await user(new, key)).id == (await new.get("/me", reader))["player"]["id"] == ada.id
    assert await new.refused("DELETE", "/me", reader) == (403, "forbidden")
    for code in codes:
        await redeem(new, ada, code)


@pytest.mark.parametrize("external_id", ["", " ", "a\x00", "a" * 256, 7])
async def test_an_external_id_is_bounded_text(sqlite_server, external_id):
    key = await service_key(sqlite_server)
    assert await refused(sqlite_server, key, external_id) == (400, "bad_request")
