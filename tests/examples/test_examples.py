"""Each example, run as its reader would, against a real server."""

import asyncio
import sys
from pathlib import Path

import pytest

from rushdeck.client import Client
from rushdeck.features.replays.model.verify import verify_replay
from rushdeck.infra.runtime.limits import Limits
from rushdeck.rules import VARIANTS, deal
from tests.cli.running import running
from tests.support.api import eventually
from tests.support.programs import find_program
from tests.support.proxy import Proxy
from tests.support.schemas import checking_every_frame
from tests.support.subprocesses import run_program

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
async def server(sqlite_url, start_server):
    """The test's clock stands still, so a rate's allowance would never grow back."""
    with checking_every_frame():
        yield await start_server(sqlite_url, limits=Limits().without_rates())


async def node(script, *arguments):
    program = find_program("node")
    has_sockets = (await run_program(program, "-e", "WebSocket")).code == 0
    flags = () if has_sockets else ("--experimental-websocket",)
    return await run_program(program, *flags, EXAMPLES / script, *arguments)


async def verified_replay(server, finished):
    """An example's last line is the URL of its replay."""
    assert finished.code == 0, finished.err
    async with Client(server.url) as client:
        replay = await client.replay(finished.out.split()[-1].split("/")[-2])
    verify_replay(replay)
    return replay


async def test_curl_alone_plays_a_whole_game(server):
    find_program("curl")
    finished = await run_program("sh", EXAMPLES / "curl_game.sh", server.url)
    events = (await verified_replay(server, finished)).seats[0].events
    assert [event.move for event in events].count("d") == 64


async def test_the_javascript_bot_resumes_after_a_cut_and_plays_as_the_python_bot_does(server):
    host = await server.sign_up()
    race = await server.lobby([host], seats=3, variant="double-gold-rush", seed="example")
    path = f"/races/{race['id']}"

    async def both_are_ready():
        return sum(seat["ready"] for seat in (await server.get(path))["seats"]) == 2

    find_program("node")
    async with Proxy(server.url, prefix="/rush") as proxy:
        bots = asyncio.gather(
            node("bot.mjs", proxy.url, race["id"]),
            run_program(sys.executable, EXAMPLES / "bot.py", server.url, race["id"]),
        )
        await eventually(both_are_ready)
        proxy.cut()
        await server.post(f"{path}/ready", host)
        await server.post(f"{path}/resign", host)
        replays = [await verified_replay(server, finished) for finished in await bots]
    _, one, other = replays[0].seats
    assert [event.move for event in one.events] == [event.move for event in other.events]
    assert len(one.events) > 50


@pytest.mark.parametrize("variant", ["double-gold-rush", "thieves-rush"])
async def test_javascript_works_out_the_same_deal_and_commitment(server, variant):
    ada = await server.sign_up()
    race = await server.race([ada], variant=variant, seed="Zoë ♠")
    await server.post(f"/races/{race['id']}/resign", ada)
    code, out, err = await node("check_deal.mjs", f"{server.url}/api/v1/races/{race['id']}/replay")
    assert code == 0, err
    assert f"stock: {' '.join(deal(VARIANTS[variant], 'Zoë ♠').stock)}\n" in out


async def test_new_public_results_are_announced_through_a_broken_connection(server):
    ada, bo = await server.sign_up("Ada"), await server.sign_up("Bo")

    async def finished_race(**settings):
        race = await server.race([ada, bo], variant="double-gold-rush", seed="example", **settings)
        await server.post(f"/races/{race['id']}/moves", bo, n=1, move="t3>f")
        for player in (ada, bo):
            await server.post(f"/races/{race['id']}/resign", player)
        await server.pass_time(10)
        return race["id"]

    await finished_race(listed=True)
    async with (
        Proxy(server.url) as proxy,
        running(sys.executable, EXAMPLES / "announce_results.py", proxy.url) as announcer,
    ):
        await announcer.says("Following")
        proxy.cut()
        await finished_race(listed=False)
        race_id = await finished_race(listed=True)
        await announcer.says(race_id)
        assert await announcer.interrupt() == 0
    assert announcer.output.splitlines()[1:] == [
        f"double-gold-rush: 1. Bo (1/104), 2. Ada (0/104) {proxy.url}/#/race/{race_id}"
    ]
