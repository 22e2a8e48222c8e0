"""Choices, ids and paths in any letter case, and with the punctuation that a chat adds."""

import pytest

from rushdeck.client import Client
from tests.support.deals import stock_pool
from tests.support.operating import invoke

GAME = "thieves-rush"


@pytest.fixture
def server(sqlite_server):
    return sqlite_server


async def test_a_choice_is_taken_in_any_case(server):
    await stock_pool(server.db, GAME)
    ada = await server.sign_up()
    race = await server.post("/races", ada, variant=GAME, difficulty="Easy", listed=True)
    assert race["chosen_difficulty"] == "easy"
    for status, listed in (("Waiting", [race["id"]]), ("FINISHED", [])):
        assert [r["id"] for r in (await server.get("/races", status=status))["races"]] == listed
    race = await server.post(f"/races/{race['id']}/bots", ada, strength=" HARD")
    assert race["seats"][1]["strength"] == "hard"


async def test_an_id_is_forgiven_in_a_path_a_body_and_a_query(server):
    ada, bo = await server.guests(2)
    club = await server.post("/clubs", ada, name="KEEP Case.")
    race = await server.post("/races", ada, variant=GAME, invite=[f"({bo.id.upper()})"])
    assert race["seats"][1]["player"]["id"] == bo.id
    for pasted in (
        race["id"].upper(),
        f"{race['id']}).",
        f"“{race['id']}\u200b”",
        f"{race['id']}/",
    ):
        assert (await server.get(f"/races/{pasted}"))["id"] == race["id"], pasted
    assert (await server.get(f"/clubs/{club['id'].title()},", ada))["name"] == "KEEP Case."
    board = await server.get(f"/leaderboards/{GAME}/week/Current.", ada, club=f"{club['id']}.")
    assert board["total"] == 0
    for wrong in (f"{race['id']}a", race["id"][1:], f"{race['id'][:10]}.{race['id'][10:]}"):
        assert await server.refused("GET", f"/races/{wrong}") == (404, "not_found")


async def test_a_path_is_forgiven(server):
    for path in ("/api/v1/variants/", "/API/V1/Variants", "/api/v1/variants)."):
        assert (await server.http.get(path)).json() == await server.get("/variants")
    assert (await server.http.post("/api/v1/players/", json={"name": "Ada"})).status_code == 201
    for typed, true in {
        "/docs/": "/docs",
        "/Docs.": "/docs",
        "/).": "/",
        "/%23/race/abc": "/#/race/abc",
    }.items():
        page = await server.http.get(typed, follow_redirects=True)
        assert (page.status_code, str(page.url)) == (200, server.url + true)
        assert page.history[0].headers["Location"].startswith(".")


async def test_the_python_client_takes_a_pasted_address_and_id(server):
    race = await server.lobby([await server.sign_up()], seats=2)
    pasted = f"{race['id'].upper()})."
    async with Client(f"<{server.url}>.") as client:
        await client.sign_up("Bo")
        assert (await client.join(pasted)).id == race["id"]
        async with client.connect(pasted) as game:
            assert game.race.id == race["id"]


async def test_the_operator_can_paste_an_id(server, sqlite_url):
    ada = await server.sign_up("Ada")
    await invoke("admin", "ban", f"`{ada.id.upper()}`,", "--database-url", sqlite_url)
    assert (await server.get(f"/players/{ada.id}"))["player"]["name"] == "Banned player"
