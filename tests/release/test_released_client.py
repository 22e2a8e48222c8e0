"""The first release's own client, in a process of its own, against today's server."""

import asyncio
import json
import sys
from pathlib import Path

from tests.cli.running import running
from tests.release.releases import ROOT, sha256
from tests.support.competition import COUNTDOWN_S, VARIANT, stock
from tests.support.subprocesses import run_program
from tests.support.tournaments import LIVE, WINDOW, Event

CLIENT = ROOT / "tests/data/client-7ff6968.zip"
CHECKSUM = "45500c88690dcb2e33da3fd4a3d63a844ba4ed513118f20ade15d71f00cd3e93"
PROGRAM = Path(__file__).with_name("released_program.py")
ENTRANT = Path(__file__).with_name("released_entrant.py")


async def test_the_released_client_plays_races_matches_rematches_and_invitations(sqlite_server):
    assert sha256(CLIENT) == CHECKSUM
    server = sqlite_server
    await stock(server)
    ada, bo = await server.guests(2)
    await server.lobby([ada], variant=VARIANT, seats=2, invite=[bo.id], title="Old friends")
    program = asyncio.ensure_future(
        run_program(sys.executable, "-P", PROGRAM, CLIENT, server.url, ada.token, bo.token)
    )
    while not (await asyncio.wait([program], timeout=0.05))[0]:
        races = (await server.get("/me/inbox", ada))["races"]
        if any(race["status"] == "waiting" and race["starts_at"] for race in races):
            await server.pass_time(COUNTDOWN_S)

    output = json.loads(program.result().out)
    assert output["client"].startswith(str(CLIENT))
    friendly = {"kind": "custom", "rated": False, "moves": [["d", "d", "resign"]] * 2}
    assert output["played"] == {
        **dict.fromkeys(("invitation", "race", "rematch"), friendly),
        "match": friendly | {"kind": "match", "rated": True},
    }


async def test_the_released_client_plays_a_live_and_a_window_round_given_its_race(
    sqlite_server,
):
    server = sqlite_server
    event = await Event.make(server, [LIVE, WINDOW], ["Ada", "Bo"])
    for round in (1, 2):
        await event.do("start")
        race, rivals = await event.attempt("Ada", round), await event.attempt("Bo", round)
        arguments = CLIENT, server.url, event["Ada"].token, race["id"], 2
        async with running(sys.executable, "-P", ENTRANT, *arguments) as program:
            await program.says("Connected")
            await server.pass_time(race["countdown_s"])
            await server.post(f"/races/{rivals['id']}/resign", event["Bo"])
            assert await program.exit_code() == 0, program.output
        output = json.loads(program.output.splitlines()[-1])
        assert output["client"].startswith(str(CLIENT))
        assert output["outcome"] == ["custom", None, "resigned", 3, race["id"]]
        await event.do("end-round", round=round)
    assert await event.table() == [(1, "Ada", 2000, [1000, 1000]), (2, "Bo", 0, [0, 0])]
