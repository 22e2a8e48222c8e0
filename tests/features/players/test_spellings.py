"""One name, however a keyboard spells it."""

import asyncio

import pytest
from sqlalchemy import select, update

from rushdeck.features.players.model.names import name_key
from rushdeck.features.players.tables import players

PAIRS = [("O'Hara", "O’Hara"), ("O’Hara", "O'Hara"), ("İpek", "ipek"), ("ipek", "İPEK")]


async def set_password(server, who):
    await server.request("PUT", "/me/password", who, json={"password": f"secret {who.id}"})


async def signs_in(server, name, who):
    body = {"name": name, "password": f"secret {who.id}"}
    answer = await server.request("POST", "/tokens", json=body)
    return answer.is_success and answer.json()["player"]["id"] == who.id


async def found(server, name):
    return [player["id"] for player in (await server.get("/players", name=name))["players"]]


async def named_by_an_older_release(server, who, name, **lookups):
    values = {"name": name, "name_key": name_key(name), **lookups}
    change = update(players).where(players.c.id == who.id).values(values)
    await server.db.write(lambda conn: conn.execute(change))


@pytest.mark.parametrize(("name", "other"), PAIRS)
async def test_another_spelling_signs_in_is_found_and_is_taken(sqlite_server, name, other):
    server = sqlite_server
    player, rival = await server.sign_up(name), await server.sign_up("Bo")
    await set_password(server, player)
    assert await signs_in(server, other, player)
    assert await found(server, other[:3]) == [player.id]
    for method, path in (("POST", "/players"), ("PATCH", "/me")):
        answer = await server.request(method, path, rival, json={"name": other})
        assert answer.json()["error"]["code"] == "name_taken"
    assert (await server.request("PATCH", "/me", player, json={"name": other})).is_success


@pytest.mark.parametrize("names", [*PAIRS[::2], ("Alice", "AIice")])
async def test_two_spellings_asked_for_at_once_go_to_one_player(
    postgresql_url, start_server, names
):
    server = await start_server(postgresql_url)
    for number in range(5):
        bodies = [{"name": f"{name} {number}"} for name in names]
        answers = await asyncio.gather(
            *(server.request("POST", "/players", json=b) for b in bodies)
        )
        assert sorted(answer.status_code for answer in answers) == [201, 409]


@pytest.mark.parametrize("names", PAIRS[::2])
async def test_players_whose_names_now_collide_each_keep_their_own(server, names):
    both = dict(zip(names, await server.guests(2), strict=True))
    for name, who in both.items():
        await set_password(server, who)
        await named_by_an_older_release(server, who, name, name_skeleton=None, folded_name=None)
    for _ in ("before the folded names are filled in", "after"):
        for name, who in both.items():
            assert await signs_in(server, name, who)
            assert (await found(server, name))[0] == who.id
        await server.pass_time(60)
    assert len(await found(server, names[0])) == 2
    for name, who in both.items():
        assert (await server.request("PATCH", "/me", who, json={"name": name.title()})).is_success


async def test_a_name_that_an_older_release_changed_is_free_and_signs_nobody_in(server):
    player = await server.sign_up("O'Hara")
    await set_password(server, player)
    await named_by_an_older_release(server, player, "Scarlett")
    assert not await signs_in(server, "O’Hara", player)
    assert await found(server, "O’H") == []
    assert await signs_in(server, "scarlett", player)
    assert (await server.sign_up("O’Hara")).name == "O’Hara"


async def test_a_deleted_account_keeps_no_spelling_of_its_name(sqlite_server):
    await sqlite_server.request("DELETE", "/me", await sqlite_server.sign_up("Scarlett"))
    row = await sqlite_server.db.read(lambda conn: conn.execute(select(players)).one())
    assert "scarlett" not in str(row).lower()


async def test_a_recent_emoji_is_taken_wherever_people_write(sqlite_server):
    server, text = sqlite_server, "Ada\U0001fa77"
    player = await server.sign_up(text)
    await set_password(server, player)
    assert await found(server, text) == [player.id]
    assert await server.post("/tokens", name=text, password=f"secret {player.id}", label=text)
    assert (await server.post("/clubs", player, name=text))["name"] == text
    assert (await server.lobby([player], title=text))["title"] == text
