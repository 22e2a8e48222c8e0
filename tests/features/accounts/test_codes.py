import asyncio
from dataclasses import replace
from datetime import datetime, timedelta

import pytest
from sqlalchemy import func, select, update

from rushdeck.app.schema import SCHEMA
from rushdeck.app.wiring import create_admin
from rushdeck.features.players.tables import players, sign_in_codes
from rushdeck.infra.runtime.limits import Limits
from rushdeck.protocol import Player
from tests.features.accounts.test_accounts import PASSWORD, set_password, sign_in
from tests.support.server import START

WRONG = (401, "wrong_code")
KEY = "k" * 32
KINDS = pytest.mark.parametrize("route", ["/me/sign-in-codes", "/me/recovery-code"])


async def code_from(server, who, route="/me/sign-in-codes", **body):
    return (await server.post(route, who, **body))["code"]


async def redeem(server, who, code, **more):
    made = await server.post("/tokens", code=code, **more)
    assert made["player"]["id"] == who.id
    return replace(who, token=made["token"])


async def refused(server, code, **more):
    return await server.refused("POST", "/tokens", json={"code": code, **more})


def everything_stored(conn):
    return str([conn.execute(select(table)).all() for table in SCHEMA.sorted_tables])


@KINDS
async def test_a_code_is_stored_hashed_and_signs_one_device_in(server, route):
    ada = await server.sign_up()
    code = await code_from(server, ada, route)
    stored = await server.db.read(everything_stored)
    assert code not in stored
    assert code.replace("-", "") not in stored

    body = {"code": code, "label": "Phone"}
    answers = await asyncio.gather(
        *(server.request("POST", "/tokens", json=body) for _ in range(4))
    )
    assert sorted(answer.status_code for answer in answers) == [201, 401, 401, 401]
    assert {t["label"] for t in (await server.get("/me/tokens", ada))["tokens"]} == {None, "Phone"}


@KINDS
async def test_a_code_is_taken_as_people_copy_it(sqlite_server, route):
    ada = await sqlite_server.sign_up()
    code = await code_from(sqlite_server, ada, route)
    copied = code.upper().replace("-", " \u2013 ").replace("O", "0").replace("L", "1")
    await redeem(sqlite_server, ada, f" {copied}.\n")


@pytest.mark.parametrize(
    ("route", "retry_s"), [("/me/sign-in-codes", 600), ("/me/recovery-code", 7 * 86_400)]
)
async def test_only_the_client_whose_answer_was_lost_can_use_a_code_again(server, route, retry_s):
    ada = await server.sign_up()
    code = await code_from(server, ada, route)
    lost = await redeem(server, ada, code, retry_key=KEY)
    assert await refused(server, code) == WRONG
    assert await refused(server, code, retry_key="x" * 32) == WRONG

    server.clock.advance(retry_s - 1)
    phone = await redeem(server, ada, code, retry_key=KEY)
    assert (await server.get("/me", phone))["recovered"] == (route == "/me/recovery-code")
    assert await server.refused("GET", "/me", lost) == (401, "unauthorized")
    server.clock.advance(retry_s)
    assert await refused(server, code, retry_key=KEY) == WRONG


@KINDS
async def test_retries_that_overlap_in_two_processes_leave_one_token(
    postgresql_url, start_server, route
):
    one, other = await start_server(postgresql_url), await start_server(postgresql_url)
    ada = await one.sign_up()
    code = await code_from(one, ada, route)
    await asyncio.gather(*(redeem(server, ada, code, retry_key=KEY) for server in (one, other) * 3))
    assert len((await one.get("/me/tokens", ada))["tokens"]) == 2


@pytest.mark.parametrize(
    ("method", "path"), [("POST", "/me/recovery-code"), ("PUT", "/me/password")]
)
async def test_a_recovery_code_cannot_be_retried_once_it_is_replaced(server, method, path):
    ada = await server.sign_up()
    code = await code_from(server, ada, "/me/recovery-code")
    back = await redeem(server, ada, code, retry_key=KEY)
    assert (await server.request(method, path, back, json={"password": PASSWORD})).is_success
    assert await refused(server, code, retry_key=KEY) == WRONG


async def test_a_sign_in_code_expires_and_is_then_deleted(server):
    ada = await server.sign_up()
    made, spare = await server.post("/me/sign-in-codes", ada), await code_from(server, ada)
    assert datetime.fromisoformat(made["expires_at"]) == START + timedelta(minutes=10)
    server.clock.advance(599)
    await redeem(server, ada, spare)
    server.clock.advance(1)
    assert await refused(server, made["code"]) == WRONG
    await server.run_jobs()
    count = select(func.count()).select_from(sign_in_codes)
    assert await server.db.read(lambda conn: conn.scalar(count)) == 0


async def test_a_sixth_sign_in_code_ends_the_first(server):
    ada, codes = await server.sign_up(), []
    for _ in range(6):
        codes.append(await code_from(server, ada))
        server.clock.advance(1)
    assert await refused(server, codes[0]) == WRONG
    await redeem(server, ada, codes[1])


async def test_signing_out_ends_a_sign_in_code_but_not_a_recovery_code(server):
    ada = await server.sign_up()
    link, kept = await code_from(server, ada), await code_from(server, ada, "/me/recovery-code")
    (token,) = (await server.get("/me/tokens", ada))["tokens"]
    await server.request("DELETE", f"/me/tokens/{token['id']}", ada)
    assert await refused(server, link) == WRONG
    server.clock.advance(400 * 86_400)
    back = await redeem(server, ada, kept)
    assert (await server.get("/me", back))["recovery_code_at"] is None


async def test_a_new_recovery_code_ends_the_old_one(server):
    ada = await server.sign_up()
    old, new = [await code_from(server, ada, "/me/recovery-code") for _ in range(2)]
    assert datetime.fromisoformat((await server.get("/me", ada))["recovery_code_at"]) == START
    assert await refused(server, old) == WRONG
    await redeem(server, ada, new)


async def test_a_recovery_code_replaces_a_forgotten_password_once(server):
    ada = await server.sign_up()
    code = await code_from(server, ada, "/me/recovery-code")
    await set_password(server, ada)
    back = await redeem(server, ada, code)
    assert not (await set_password(server, back, "battery staple"))["recovered"]
    assert await server.refused("GET", "/me", ada) == (401, "unauthorized")
    await sign_in(server, ada, "battery staple")
    again = await server.refused("PUT", "/me/password", back, json={"password": PASSWORD})
    assert again == (401, "wrong_password")


async def test_a_token_alone_does_not_get_round_the_password(sqlite_server):
    server, ada = sqlite_server, await sqlite_server.sign_up()
    await set_password(server, ada)
    thief = await redeem(server, ada, await code_from(server, ada))
    for method, path, body in [
        ("POST", "/me/recovery-code", {}),
        ("POST", "/me/recovery-code", {"current_password": "a guess"}),
        ("PUT", "/me/password", {"password": "my own now"}),
    ]:
        assert await server.refused(method, path, thief, json=body) == (401, "wrong_password")
    assert await code_from(server, ada, "/me/recovery-code", current_password=PASSWORD)


@KINDS
async def test_a_new_password_ends_the_codes_of_other_devices(server, route):
    ada = await server.sign_up()
    thief = await redeem(server, ada, await code_from(server, ada))
    code = await code_from(server, thief, route)
    await set_password(server, ada)
    assert await refused(server, code) == WRONG


async def test_a_new_password_ends_a_sign_in_link_that_went_astray(server):
    ada = await server.sign_up()
    code = await code_from(server, ada)
    await set_password(server, ada)
    assert await refused(server, code) == WRONG


@KINDS
async def test_a_ban_holds_a_code_back_and_a_reset_ends_it(sqlite_server, route):
    server, ada = sqlite_server, await sqlite_server.sign_up()
    code = await code_from(server, ada, route)
    await server.db.write(lambda conn: conn.execute(update(players).values(banned_at=1)))
    assert await refused(server, code) == (403, "banned")
    await create_admin(server.db, server.clock).reset_password(Player(ada.id, ada.name))
    assert await refused(server, code) == WRONG


@KINDS
async def test_deleting_an_account_ends_its_codes(server, route):
    ada = await server.sign_up()
    code = await code_from(server, ada, route)
    await server.request("DELETE", "/me", ada)
    assert await refused(server, code) == WRONG


async def test_prune_keeps_a_guest_who_has_a_recovery_code(server):
    ada, bo = await server.guests(2)
    code = await code_from(server, ada, "/me/recovery-code")
    await code_from(server, bo)
    pruner = create_admin(server.db, server.clock).pruner
    assert await pruner.prune(server.clock.now() + 1, False) == (0, 1)
    await redeem(server, ada, code)


async def test_codes_and_wrong_guesses_are_limited(sqlite_url, start_server):
    limits = Limits(credentials_per_hour=4, wrong_codes_per_hour=2)
    server = await start_server(sqlite_url, limits=limits)
    ada, bo = await server.guests(2)
    codes = [await code_from(server, ada) for _ in range(4)]
    for route in ("/me/sign-in-codes", "/me/recovery-code"):
        assert await server.refused("POST", route, ada, json={}) == (429, "rate_limited")
    await code_from(server, bo)

    for code in codes[:3]:
        await redeem(server, ada, code)
    guesses = [await refused(server, guess) for guess in ("", "\x00", codes[3])]
    assert guesses == [WRONG, WRONG, (429, "rate_limited")]


async def test_a_right_code_that_is_refused_is_no_guess(sqlite_url, start_server):
    server = await start_server(sqlite_url, limits=Limits(wrong_codes_per_hour=1))
    code = await code_from(server, await server.sign_up())
    await server.db.write(lambda conn: conn.execute(update(players).values(banned_at=1)))
    assert [await refused(server, code) for _ in range(2)] == [(403, "banned")] * 2


@pytest.mark.parametrize("body", [{}, {"name": "Ada"}, {"code": "a", "password": PASSWORD}])
async def test_signing_in_takes_a_password_or_a_code(sqlite_server, body):
    assert await sqlite_server.refused("POST", "/tokens", json=body) == (400, "bad_request")
