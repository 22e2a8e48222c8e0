import json

from sqlalchemy import select

from rushdeck.features.invitations.tables import blocks
from rushdeck.infra.runtime.limits import Limits
from tests.support.presence import act, departed, finished_race, inbox_of, look, refusal


async def block(server, who, whom, method="PUT"):
    return (await server.request(method, f"/me/blocks/{whom.id}", who)).status_code


async def blocked(server, who):
    return [player["id"] for player in (await server.get("/me/blocks", who))["players"]]


async def test_a_block_declines_invitations_and_shuts_lobbies_until_it_is_lifted(server):
    ada, pest = await server.guests(2)
    theirs, mine = (
        await server.lobby([pest], seats=2, invite=[ada.id]),
        await server.lobby([ada], seats=2),
    )
    assert [await block(server, ada, pest) for _ in range(2)] == [204, 204]
    assert await blocked(server, ada) == [pest.id]
    assert departed(await look(server, theirs, pest)) == [(ada.id, "declined")]
    status, _, message = await refusal(server, f"/races/{mine['id']}/join", pest)
    assert (status, "has blocked you" in message) == (403, True)
    assert [await block(server, ada, pest, "DELETE") for _ in range(2)] == [204, 204]
    assert len((await act(server, mine, pest, "join"))["seats"]) == 2


async def test_a_block_needs_another_player_and_has_a_limit(sqlite_url, start_server):
    server = await start_server(sqlite_url, limits=Limits(max_blocks_per_player=1))
    ada, bo, cy = await server.guests(3)
    assert [await block(server, ada, whom) for whom in (ada, bo, bo, cy)] == [400, 204, 204, 429]
    for method in ("PUT", "DELETE"):
        assert await server.refused(method, "/me/blocks/nobody", ada) == (404, "not_found")


async def test_blocks_settings_and_lost_seats_are_exported(sqlite_server):
    server = sqlite_server
    ada, pest = await server.guests(2)
    race = await server.lobby([pest], seats=2, invite=[ada.id])
    await block(server, ada, pest)
    await server.request("PATCH", "/me", ada, json={"show_presence": False})
    first = json.loads((await server.request("GET", "/me/export", ada)).text.splitlines()[0])
    assert [player["id"] for player in first["blocked"]] == [pest.id]
    assert first["lost_seats"] == [{"race_id": race["id"], "reason": "declined"}]
    assert first["account"]["show_presence"] is False


async def test_deleting_an_account_erases_its_blocks_titles_and_name(server):
    ada, bo, cy = await server.guests(3)
    played = await finished_race(server, [ada, bo], title="Ada's birthday")
    lobby = await server.lobby([bo], seats=2, invite=[ada.id])
    await block(server, ada, cy)
    await block(server, cy, ada)
    await server.request("DELETE", "/me", ada)
    assert await server.db.read(lambda conn: conn.execute(select(blocks)).all()) == []
    assert (await look(server, played))["title"] is None
    (gone,) = (await look(server, lobby, bo))["departed"]
    assert (gone["player"]["name"], gone["reason"]) == ("Deleted player", "removed")


async def test_a_block_withdraws_the_blockers_own_invitations(server):
    ada, bo, pest = await server.guests(3)
    rematch = await act(server, await finished_race(server, [ada, pest]), ada, "rematch")
    made = await server.lobby([ada], seats=2, invite=[pest.id])
    inherited, others = [await server.lobby([bo, ada], seats=3, invite=[pest.id]) for _ in range(2)]
    await act(server, inherited, bo, "leave")
    await block(server, ada, pest)
    assert [entry["race_id"] for entry in await inbox_of(server, pest)] == [others["id"]]
    for race in (rematch, made, inherited):
        for action in ("join", "ready"):
            assert (await refusal(server, f"/races/{race['id']}/{action}", pest))[0] == 403
