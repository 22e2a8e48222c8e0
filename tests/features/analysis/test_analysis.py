import asyncio
import time

import pytest

from rushdeck.features.analysis import service as analyses
from rushdeck.features.analysis.store import claim_analysis
from rushdeck.infra.runtime.limits import Limits
from rushdeck.rules import deal, parse_move
from tests.solver.endgames import wins
from tests.support import competition
from tests.support.limits import coming_from, until
from tests.support.positions import GOLD, after


@pytest.fixture(autouse=True)
def small_budget(monkeypatch):
    monkeypatch.setattr(analyses, "POSITIONS_PER_SEAT", 20_000)


def path(race):
    return f"/races/{race['id']}/analysis"


async def finished(server, *games):
    """A race in which each seat makes its moves and resigns."""
    players = await server.guests(len(games))
    race = await server.race(players, variant=GOLD.id, seed="test-1")
    for player, moves in zip(players, games, strict=True):
        socket = await server.socket(race, player)
        await socket.play(moves)
        await server.post(f"/races/{race['id']}/resign", player)
    return race


async def analysed(race, *servers):
    """What each answers once the work is over."""
    await asyncio.gather(*(server.get(path(race)) for server in servers))
    for server in servers:
        await server.finish_tasks()
    answers = [await server.get(path(race)) for server in servers]
    assert {answer["status"] for answer in answers} == {"done"}
    return answers


async def test_a_finished_race_shows_where_each_game_was_lost_and_where_they_parted(server):
    start, only_draws = deal(GOLD, "test-1"), [*"d" * 17, "r", *"d" * 25, "r", *"d" * 49]
    race = await finished(server, ["d", "d"], only_draws)
    assert await server.get(path(race)) == {"status": "pending", "seats": [], "divergence": None}

    (analysis,) = await analysed(race, server)
    quitter, drawer = analysis["seats"]
    assert (quitter["seat"], drawer["seat"]) == (0, 1)
    assert (quitter["verdict"], quitter["last_winnable_n"]) == ("still_winnable", 2)
    assert drawer["verdict"] in ("no_win_found", "proved_lost")
    assert 2 < drawer["last_winnable_n"] < drawer["proved_lost_n"] <= len(only_draws)
    last_winnable = after(start, " ".join(only_draws[: drawer["last_winnable_n"]]))
    assert wins(last_winnable, map(parse_move, drawer["line"]))
    assert analysis["divergence"] == {"n": 3, "moves": ["resign", "d"]}


async def test_two_processes_make_one_analysis_and_both_serve_it(database_url, start_server):
    one = await start_server(database_url)
    other = await start_server(database_url, clock=one.clock)
    race = await finished(one, ["d"])
    first, second = await analysed(race, one, other)
    assert first == second
    assert first["divergence"] is None
    assert [one.services.cpu_worker.pid, other.services.cpu_worker.pid].count(None) == 1


async def test_a_poll_that_waited_while_the_analysis_was_made_gets_it(sqlite_server):
    server = sqlite_server
    race, queue = await finished(server, ["d"]), server.services.admission.costly.queue
    async with queue.slot("203.0.113.2"):
        poll = asyncio.create_task(
            server.request("GET", path(race), headers=coming_from("203.0.113.2"))
        )
        await until(lambda: queue.waiting == 1)
        (analysis,) = await analysed(race, server)
    assert (await poll).json() == analysis


async def test_an_analysis_reads_its_logs_in_its_addresss_turn(sqlite_server):
    server = sqlite_server
    race, queue = await finished(server, ["d"], ["d"]), server.services.admission.costly.queue
    busy = asyncio.create_task(server.services.cpu_worker.call(time.sleep, 3600))
    await server.get(path(race))
    await until(lambda: server.services.cpu_worker.queue.waiting == 1)
    async with queue.slot("127.0.0.1"):
        busy.cancel()
        await until(lambda: queue.waiting == 1)
    assert len((await analysed(race, server))[0]["seats"]) == 2


async def test_an_analysis_left_by_a_dead_process_is_taken_up_again(server):
    race, now = await finished(server, ["d"]), server.clock.now()
    assert await server.db.write(claim_analysis, race["id"], now, now + analyses.CLAIM_MS)
    assert not await server.db.write(claim_analysis, race["id"], now, now + analyses.CLAIM_MS)
    assert (await server.get(path(race)))["status"] == "pending"
    await server.pass_time(analyses.CLAIM_MS / 1000)
    assert (await analysed(race, server))[0]["seats"]


async def test_a_sealed_deal_is_not_analysed_even_for_its_own_player(sqlite_server):
    server = sqlite_server
    (player,) = await server.guests(1)
    await competition.stock(server)
    attempt, running = await competition.attempt(server, player), await server.race([player])
    for race in (running, attempt):
        assert await server.refused("GET", path(race), player) == (403, "sealed")
    assert await server.refused("GET", path({"id": "nothing"})) == (404, "not_found")
    assert server.services.cpu_worker.pid is None


async def test_a_full_queue_turns_requests_away_until_there_is_room(sqlite_url, start_server):
    server = await start_server(sqlite_url, limits=Limits(max_queued_analyses=1))
    first, second = await finished(server, []), await finished(server, [])
    busy = asyncio.create_task(server.services.cpu_worker.call(time.sleep, 3600))
    for _ in range(2):
        assert (await server.get(path(first)))["status"] == "pending"
    assert await server.refused("GET", path(second)) == (503, "unavailable")
    busy.cancel()
    await analysed(first, server)
    await analysed(second, server)
