import pytest


@pytest.fixture
async def path(server):
    """Of the replay of a race of one draw and a resignation."""
    ada = await server.sign_up()
    race = await server.race([ada])
    await server.post(f"/races/{race['id']}/moves", ada, n=1, move="d")
    await server.post(f"/races/{race['id']}/resign", ada)
    return f"/races/{race['id']}/replay"


async def test_any_board_of_a_finished_race_can_be_asked_for(server, path):
    boards = [(await server.get(f"{path}/0/{n}"))["board"] for n in range(3)]
    assert [board["stock"] for board in boards] == [64, 63, 63]
    assert await server.refused("GET", f"{path}/0/3") == (404, "not_found")
    assert await server.refused("GET", f"{path}/1/0") == (404, "not_found")
    for bad in ("-1", "x", "1.0", "9" * 30):
        assert await server.refused("GET", f"{path}/0/{bad}") == (400, "bad_request")


async def test_an_unsealed_replay_can_be_cached_and_revalidated(server, path):
    for url in (path, f"{path}/0/1"):
        first = await server.request("GET", url)
        assert "public" in first.headers["Cache-Control"]
        again = await server.request("GET", url, headers={"If-None-Match": first.headers["ETag"]})
        assert (again.status_code, again.content) == (304, b"")
        other = await server.request("GET", url, headers={"If-None-Match": 'W/"other"'})
        assert other.content == first.content


async def test_nothing_sealed_or_private_can_be_cached(server):
    ada = await server.sign_up()
    race = f"/races/{(await server.race([ada]))['id']}"
    attempt = await server.post("/daily/double-gold-rush/today/attempt", ada)
    await server.pass_time(30)
    await server.post(f"/races/{attempt['id']}/resign", ada)
    own_replay = f"/races/{attempt['id']}/replay"
    assert (await server.get(own_replay, ada))["seed"] is None
    for url in (race, f"{race}/board", f"{race}/replay", own_replay, f"{own_replay}/0/0", "/me"):
        headers = (await server.request("GET", url, ada)).headers
        assert (headers["Cache-Control"], headers.get("ETag")) == ("no-store", None)
