import asyncio
import json
from dataclasses import replace
from pathlib import Path

from sqlalchemy import select

from rushdeck.app.schema import SCHEMA
from rushdeck.features.accounts import store as accounts
from rushdeck.infra.runtime.limits import Limits
from tests.support.competition import DAILY, attempt, duel, names, seek, stock
from tests.support.server import running_server

PASSWORD = "correct horse"


async def set_password(server, who, password=PASSWORD, **more):
    response = await server.request("PUT", "/me/password", who, json={"password": password, **more})
    assert response.status_code == 200, response.text
    return response.json()


async def sign_in(server, who, password=PASSWORD, **more):
    made = await server.post("/tokens", **{"name": who.name, "password": password, **more})
    assert made["player"]["id"] == who.id
    return replace(who, token=made["token"])


async def refused_sign_in(server, name, password=PASSWORD, **more):
    return await server.refused(
        "POST", "/tokens", json={"name": name, "password": password, **more}
    )


async def test_a_guest_adds_a_password_and_finds_their_history_on_another_device(server):
    ada = await server.sign_up("Zoë")
    race = await server.race([ada])
    assert not (await server.get("/me", ada))["has_password"]
    assert (await set_password(server, ada, "caf\u00e9 cr\u00e8me"))["has_password"]
    assert (await server.db.read(accounts.require_account, ada.id)).password_hash.startswith(
        "$argon2id$"
    )

    await server.pass_time(1)
    phone = await sign_in(server, ada, "cafe\u0301 cre\u0300me", name=" ZOË ", label=" My phone ")
    assert (await server.get(f"/players/{ada.id}/races", phone))["races"][0]["id"] == race["id"]
    listed = (await server.get("/me/tokens", phone))["tokens"]
    assert [(t["label"], t["current"]) for t in listed] == [("My phone", True), (None, False)]


async def test_a_wrong_password_a_guest_and_a_stranger_are_refused_alike(server):
    ada, guest = await server.guests(2)
    await set_password(server, ada)
    for name, password in ((ada.name, "wrong\x00"), (guest.name, ""), ("Nobody", PASSWORD)):
        assert await refused_sign_in(server, name, password) == (401, "wrong_password")
    assert await refused_sign_in(server, "a\x00b") == (400, "bad_name")
    assert await refused_sign_in(server, ada.name, label="a\x00b") == (400, "bad_request")


async def test_a_bad_new_password_is_refused_with_its_length(sqlite_server):
    ada = await sqlite_server.sign_up()
    for length in (7, 257):
        body = {"password": "x" * length}
        error = (await sqlite_server.request("PUT", "/me/password", ada, json=body)).json()["error"]
        assert error["code"] == "bad_password"
        assert error["message"] == f"A password has 8 to 256 characters, not {length}."


async def test_changing_a_password_needs_the_old_one_and_signs_other_devices_out(server):
    ada = await server.sign_up()
    await set_password(server, ada)
    phone = await sign_in(server, ada)
    for old in (None, "wrong"):
        body = {"password": "another one", "current_password": old}
        assert await server.refused("PUT", "/me/password", ada, json=body) == (
            401,
            "wrong_password",
        )
    await set_password(server, ada, "another one", current_password=PASSWORD)

    assert await server.refused("GET", "/me", phone) == (401, "unauthorized")
    assert await refused_sign_in(server, ada.name) == (401, "wrong_password")
    await sign_in(server, ada, "another one")
    await server.get("/me", ada)


async def test_of_two_passwords_set_at_once_the_one_that_was_accepted_works(server):
    ada, passwords = await server.sign_up(), ("first password", "second password")
    answers = await asyncio.gather(
        *(server.request("PUT", "/me/password", ada, json={"password": p}) for p in passwords)
    )
    statuses = [answer.status_code for answer in answers]
    assert sorted(statuses) == [200, 401]
    await sign_in(server, ada, passwords[statuses.index(200)])


async def test_guesses_at_a_name_are_limited_however_it_is_spelled(sqlite_url, start_server):
    server = await start_server(sqlite_url, limits=Limits(wrong_passwords_per_hour=2))
    ada = await server.sign_up("Ada")
    await set_password(server, ada)
    for _ in range(3):
        await sign_in(server, ada)
    guesses = await asyncio.gather(
        *(refused_sign_in(server, name, "wrong") for name in ("Ada", "ADA", "Ａｄａ", " ada"))
    )
    assert sorted(status for status, _ in guesses) == [401, 401, 429, 429]
    assert await refused_sign_in(server, "Ada") == (429, "rate_limited")
    await set_password(server, ada, "another one", current_password=PASSWORD)
    await server.pass_time(1800)
    await sign_in(server, ada, "another one")


async def test_sign_ins_from_an_address_are_limited(sqlite_url, start_server):
    server = await start_server(sqlite_url, limits=Limits(sign_ins_per_hour=2))
    answers = [await refused_sign_in(server, name) for name in ("Ada", "Bob", "Cyd")]
    assert [status for status, _ in answers] == [401, 401, 429]


async def test_revoking_a_token_closes_its_socket_and_no_other(server):
    ada, bob = await server.guests(2)
    await set_password(server, ada)
    phone = await sign_in(server, ada, label="phone")
    lost = await server.socket(await server.race([ada]), phone)
    kept = await server.socket(await server.race([ada]), ada)
    (token,) = [t for t in (await server.get("/me/tokens", ada))["tokens"] if not t["current"]]
    path = f"/me/tokens/{token['id']}"
    assert await server.refused("DELETE", path, bob) == (404, "not_found")
    assert await server.refused("DELETE", "/me/tokens/%00", ada) == (404, "not_found")

    assert (await server.request("DELETE", path, ada)).status_code == 204
    await server.pass_time(1)
    assert await lost.close_code() == 4401
    assert (await kept.move(1, "d"))["type"] == "ack"


async def test_one_token_too_many_revokes_the_oldest(sqlite_server, monkeypatch):
    monkeypatch.setattr("rushdeck.features.players.store.tokens.MAX_TOKENS", 2)
    ada = await sqlite_server.sign_up()
    await set_password(sqlite_server, ada)
    for label in ("second", "third"):
        await sqlite_server.pass_time(1)
        device = await sign_in(sqlite_server, ada, label=label)
    listed = (await sqlite_server.get("/me/tokens", device))["tokens"]
    assert [token["label"] for token in listed] == ["third", "second"]


async def test_a_rename_frees_the_old_name_and_cannot_take_anothers(server):
    ada, bob = await server.sign_up("Ada"), await server.sign_up("Bob")
    assert await server.refused("PATCH", "/me", ada, json={"name": "BOB"}) == (409, "name_taken")
    assert await server.refused("PATCH", "/me", ada, json={"name": "a\u200bb"}) == (400, "bad_name")
    assert (await server.request("PATCH", "/me", ada, json={"name": "ADA"})).is_success

    answers = await asyncio.gather(
        *(server.request("PATCH", "/me", who, json={"name": "Ада"}) for who in (ada, bob))
    )
    assert sorted(answer.status_code for answer in answers) == [200, 409]
    await server.sign_up("Ada" if answers[0].is_success else "Bob")


async def test_a_declared_bot_stays_one(sqlite_server):
    robot = await sqlite_server.sign_up(bot=True)
    change = {"name": "Human", "bot": False}
    assert await sqlite_server.refused("PATCH", "/me", robot, json=change) == (403, "forbidden")
    assert (await sqlite_server.get("/me", robot))["player"]["name"] == robot.name


async def test_an_export_has_everything_and_breaks_no_seal(server):
    await stock(server)
    ada, bob = await server.guests(2)
    await set_password(server, ada)
    match, daily = await duel(server, ada, bob), await attempt(server, ada, cards=1)
    running = await server.race([ada, bob])

    text = (await server.request("GET", "/me/export", ada)).text
    account, rating, *races = map(json.loads, text.splitlines())
    assert (account["type"], account["account"]) == ("account", await server.get("/me", ada))
    assert (rating["type"], rating["point"]["race_id"]) == ("rating", match["id"])
    assert [line["race"]["id"] for line in races] == [running["id"], daily["id"], match["id"]]
    assert (races[0]["replay"], races[1]["replay"]["seed"]) == (None, None)
    assert races[1]["replay"]["seats"][0]["events"]
    assert races[2]["replay"] == await server.get(f"/races/{match['id']}/replay")
    assert "argon2" not in text


async def test_deleting_an_account_erases_it_and_leaves_rivals_races_whole(server):
    await stock(server)
    ada, bob = await server.sign_up("Lovelace"), await server.sign_up()
    await set_password(server, ada)
    await sign_in(server, ada, label="Lovelace's phone")
    played = await duel(server, ada, bob)
    before = await server.get(f"/races/{played['id']}/replay")
    await attempt(server, ada, cards=1)
    running, lobby = await server.race([ada, bob]), await seek(server, ada)

    assert (await server.request("DELETE", "/me", ada)).status_code == 204
    after = await server.get(f"/races/{played['id']}/replay")
    assert json.dumps(after) == json.dumps(before).replace("Lovelace", "Deleted player")
    assert (await server.get(f"/races/{running['id']}"))["seats"][0]["status"] == "resigned"
    assert (await server.get(f"/races/{lobby['id']}"))["status"] == "cancelled"
    assert await names(server, f"{DAILY}/today/leaderboard") == []
    assert await server.refused("GET", "/me", ada) == (401, "unauthorized")
    assert await server.refused("GET", f"/players/{ada.id}") == (404, "not_found")
    assert await refused_sign_in(server, "Lovelace") == (401, "wrong_password")

    stored = await server.db.read(
        lambda conn: str([conn.execute(select(table)).all() for table in SCHEMA.sorted_tables])
    )
    assert bob.name in stored
    assert "lovelace" not in stored.lower()
    assert "argon2" not in stored
    await server.sign_up("Lovelace")


async def test_an_attempt_that_outlives_its_account_reaches_no_board(server):
    await stock(server)
    ada = await server.sign_up()
    race = await server.post(f"{DAILY}/today/attempt", ada)
    await server.request("DELETE", "/me", ada)
    await server.pass_time(1803)
    assert (await server.get(f"/races/{race['id']}"))["status"] == "finished"
    assert await names(server, f"{DAILY}/today/leaderboard") == []


async def test_a_deleted_account_is_not_in_the_sqlite_file(sqlite_url):
    async with running_server(sqlite_url) as server:
        ada, bob = await server.sign_up("Lovelace"), await server.sign_up()
        await set_password(server, ada)
        await server.request("DELETE", "/me", ada)
    stored = Path(sqlite_url.removeprefix("sqlite:///")).read_bytes()
    assert bob.name.encode() in stored
    assert b"ovelace" not in stored
    assert b"argon2" not in stored
