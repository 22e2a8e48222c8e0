"""Passwords, downloads, long logs and analyses, which each cost far more than a move."""

import asyncio

from rushdeck.infra.runtime.prices import EVENTS_READ_PER_UNIT, HINT
from tests.support.api import eventually
from tests.support.limits import coming_from, refusal_of
from tests.support.scenes import PASSWORD, VARIANT, Scene


async def sign_in(server, password, address, name="Owner"):
    body = {"name": name, "password": password}
    return await server.request("POST", "/tokens", json=body, headers=coming_from(address))


async def test_password_checks_from_one_address(limited):
    server = await limited(sign_ins_per_hour=2)
    await Scene.set(server, "password")
    for name in ("Rival", "Nobody"):
        assert (await sign_in(server, PASSWORD, "203.0.113.1", name)).status_code == 401
    refusal = refusal_of(await sign_in(server, PASSWORD, "203.0.113.1"))
    assert refusal == (429, "rate_limited", 1800)
    assert (await sign_in(server, PASSWORD, "203.0.113.2")).is_success


async def test_wrong_passwords_for_one_name_from_many_addresses_at_once(limited):
    server = await limited(wrong_passwords_per_hour=2)
    await Scene.set(server, "password")
    for _ in range(3):  # Right ones do not count.
        assert (await sign_in(server, PASSWORD, "203.0.113.1")).is_success
    spellings = ["Owner", "owner", " OWNER ", "Ｏwner"]
    guesses = await asyncio.gather(
        *(sign_in(server, "guess", f"203.0.113.{n}", name) for n, name in enumerate(spellings))
    )
    assert sorted(guess.status_code for guess in guesses) == [401, 401, 429, 429]


async def test_every_download_counts_against_one_allowance(limited):
    server = await limited(exports_per_hour=4)
    scene = await Scene.set(server, "archived")
    day = f"/daily/{VARIANT}/{scene.race['day']}"
    paths = ["/me/export", f"/players/{scene.owner.id}/export"]
    paths += [f"{day}/export", f"{day}/leaderboard.csv"]
    for path in paths:
        assert (await server.request("GET", path, scene.owner)).is_success
    for path in paths:
        response = await server.request("GET", path, scene.owner)
        assert refusal_of(response) == (429, "rate_limited", 900)


async def test_a_full_analysis_queue_turns_other_races_away(limited, stalled_disk):
    server = await limited(max_queued_analyses=1)
    (player,) = await server.guests(1)
    first, second = [f"/races/{(await server.race([player]))['id']}" for _ in range(2)]
    for race in (first, second):
        await server.post(f"{race}/resign", player)
    with stalled_disk(server):
        for _ in range(2):
            assert (await server.get(f"{first}/analysis"))["status"] == "pending"
        response = await server.request("GET", f"{second}/analysis")
        assert refusal_of(response) == (503, "unavailable", 5)


async def test_a_hint_counts_as_several_requests(limited):
    server = await limited(request_burst=3 * HINT)
    player = await server.sign_up()
    path = f"/races/{(await server.race([player]))['id']}"
    answers = [await server.request("POST", f"{path}/hint", player) for _ in range(4)]
    assert [answer.status_code for answer in answers] == [200, 200, 200, 429]
    await server.post(f"{path}/moves", player, n=1, move="d")


async def test_long_logs_count_as_many_requests(limited):
    server = await limited(request_burst=20)
    player = await server.sign_up()
    race = await server.race([player], seed="shuffle", open=True)
    socket = await server.socket(race, player)
    await socket.play(["t0>t8", "u"] * EVENTS_READ_PER_UNIT)
    await socket.send("resign")
    await socket.race_becomes("finished")
    socket.drop()

    async def is_unwatched():
        return not server.services.feeds

    await eventually(is_unwatched)

    async def pages_left_after(first, address):
        await first(coming_from(address))
        page = "/leaderboards/double-gold-rush/fastest?limit=50"
        server.services.admission.requests.refund(address)
        more = (server.request("GET", page, headers=coming_from(address)) for _ in range(20))
        return sum(answer.is_success for answer in await asyncio.gather(*more))

    def getting(path):
        return lambda headers: server.request("GET", f"/races/{race['id']}{path}", headers=headers)

    def watching(headers):
        return server.socket(race, additional_headers=headers)

    assert await pages_left_after(getting(""), "203.0.113.1") == 20
    assert await pages_left_after(getting("/replay"), "203.0.113.2") == 18
    assert await pages_left_after(getting("/replay/0/500"), "203.0.113.3") == 10
    assert await pages_left_after(watching, "203.0.113.4") == 10
