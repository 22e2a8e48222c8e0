import asyncio

from rushdeck.features.public_races import store
from rushdeck.infra.common.cursors import encode_cursor
from rushdeck.infra.runtime import prices
from tests.support.competition import attempt, duel, paired, seek, stock
from tests.support.presence import act, finished_race, look


def ids(page):
    return [race["id"] for race in page["races"]]


async def test_running_matches_are_found_newest_first_and_nothing_else_is(server):
    await stock(server)
    players = await server.guests(5)
    older, newer = await paired(server, *players[:2]), await paired(server, *players[2:4])
    await seek(server, players[4])
    await server.race(players[:2], listed=True)
    first = await server.get("/matches", limit=1)
    second = await server.get("/matches", limit=1, cursor=first["next"])
    assert (ids(first), ids(second), second["next"]) == ([newer["id"]], [older["id"]], None)
    assert ids(await server.get("/matches", variant="Thieves Rush")) == []
    for who in players[2:4]:
        await act(server, newer, who, "resign")
    assert ids(await server.get("/matches")) == [older["id"]]


async def test_polling_the_results_gives_each_public_race_once(server):
    await stock(server)
    ada, bo = players = await server.guests(2)
    empty = await server.get("/results")
    assert empty == await server.get("/results", cursor=empty["next"])
    await finished_race(server, players)
    public = [await duel(server, ada, bo), await attempt(server, ada)]
    await server.pass_time(1)
    public.append(await finished_race(server, players, listed=True))

    pages = [empty]
    for _ in range(3):
        pages.append(await server.get("/results", cursor=pages[-1]["next"], limit=2))
    assert [race for page in pages for race in page["races"]] == [
        await look(server, r) for r in public
    ]
    assert public[1]["seed"] is None
    assert pages[-1] == await server.get("/results", cursor="latest")
    assert await server.refused("GET", "/results?cursor=x") == (400, "bad_cursor")


async def test_a_race_that_is_stored_late_with_an_early_finish_is_not_missed(sqlite_server):
    server, ada = sqlite_server, await sqlite_server.sign_up()
    late = await server.race([ada], listed=True, time_limit_s=10)
    async with server.services.deadlines.sweep.lock:
        server.clock.advance(20)
        prompt = await finished_race(server, [ada], listed=True)
        page = await server.get("/results")
    await server.run_jobs()
    following = await server.get("/results", cursor=page["next"])
    assert (ids(page), ids(following)) == ([prompt["id"]], [late["id"]])
    assert following["races"][0]["finished_at"] < prompt["finished_at"]


async def test_latest_skips_a_backlog_that_has_no_numbers_yet(sqlite_server, monkeypatch):
    monkeypatch.setattr(store, "RACES_PER_WRITE", 2)
    server, ada = sqlite_server, await sqlite_server.sign_up()
    old = [await finished_race(server, [ada], listed=True) for _ in range(5)]
    await server.pass_time(1)
    latest = await server.get("/results", cursor="latest")
    new = await finished_race(server, [ada], listed=True)
    for _ in range(3):
        await server.run_jobs()
    assert ids(latest) + ids(await server.get("/results", cursor=latest["next"])) == [new["id"]]
    assert set(ids(await server.get("/results"))) == {race["id"] for race in [*old, new]}


async def test_readers_on_two_processes_number_each_result_once(postgresql_url, start_server):
    first = await start_server(postgresql_url)
    servers = [first, await start_server(postgresql_url, clock=first.clock)]
    made = [await finished_race(first, [who], listed=True) for who in await first.guests(4)]
    pages = await asyncio.gather(*(server.get("/results") for server in servers))
    assert ids(pages[0]) == ids(pages[1]) == sorted(race["id"] for race in made)


async def test_a_cursor_passes_over_only_so_many_results_and_pays_for_them(
    sqlite_url, start_server, monkeypatch
):
    monkeypatch.setattr(store, "MAX_PASSED_OVER", 2)
    monkeypatch.setattr(prices, "ROWS_PER_UNIT", 0.001)
    server = await start_server(sqlite_url)
    ada = await server.sign_up()
    for _ in range(3):
        await finished_race(server, [ada], listed=True)
    never = 2**62
    page = await server.get("/results", cursor=encode_cursor(0, never))
    assert page == {"races": [], "next": encode_cursor(2, never)}
    assert await server.refused("GET", f"/results?cursor={encode_cursor(0, never)}") == (
        429,
        "rate_limited",
    )
    last = await server.get("/results", cursor=encode_cursor(never, never))
    assert last["next"] == encode_cursor(3, never)
