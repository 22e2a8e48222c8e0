from rushdeck.infra.runtime.limits import Limits
from tests.support.competition import VARIANT
from tests.support.presence import act, inbox_of, look, refusal


async def test_ten_forgotten_lobbies_can_be_found_and_closed_and_do_not_block_practice(
    sqlite_server,
):
    server, ada = sqlite_server, await sqlite_server.sign_up()
    made = [await server.lobby([ada], seats=2) for _ in range(10)]
    assert (await refusal(server, "/races", ada, variant=VARIANT))[1] == "rate_limited"
    found = await inbox_of(server, ada)
    assert [(e["race_id"], e["hosting"]) for e in found] == [(r["id"], True) for r in made[::-1]]
    assert (await server.race([ada]))["status"] == "running"
    await act(server, made[0], ada, "cancel")
    await server.lobby([ada], seats=2)


async def test_lobbies_that_their_maker_has_left_do_not_count(sqlite_server):
    server = sqlite_server
    ada, bo = await server.guests(2)
    for _ in range(11):
        left = await act(server, await server.lobby([ada, bo]), ada, "leave")
        assert (left["status"], left["host"]) == ("waiting", 1)


async def test_too_much_practice_ends_the_oldest_and_is_never_refused(database_url, start_server):
    limits = Limits(max_lobbies_per_player=1, max_races_per_player=1)
    server = await start_server(database_url, limits=limits)
    ada = await server.sign_up()
    races = [await server.race([ada]), await server.race([ada])]
    races += [await server.lobby([ada]), await server.lobby([ada])]
    races = [await look(server, race) for race in races]
    assert [race["status"] for race in races] == ["finished", "running", "cancelled", "waiting"]
    assert races[0]["seats"][0]["ended_by"] == "limit"
