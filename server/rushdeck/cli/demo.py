"""`rushdeck demo`: a whole race on a throw-away server."""

import asyncio
import contextlib
import os
import re
import sys
import tempfile
from collections.abc import AsyncIterator
from pathlib import Path

import click
from rich.console import Console

from rushdeck.cli.terminal import live_standings, plain_console, run, standings
from rushdeck.cli.verify import verdict
from rushdeck.client import Client, Connection, play_bot
from rushdeck.features.replays.model.verify import Fault, verify_replay
from rushdeck.protocol import Race, Strength

BOTS: dict[str, Strength] = {"Ada": "hard", "Bo": "medium", "Cleo": "easy", "Dev": "easy"}
SPEED = 100
TIME_LIMIT_S = 10
"""The shortest limit that a race may have. It keeps the demo short on the slowest machine."""
START_TIMEOUT_S = 30
STOP_TIMEOUT_S = 5

_SERVER_OPTIONS = ("--port", "0", "--pool-size", "0", "--log-level", "warning")


@click.command(short_help="Watch bots race on a throw-away server.")
@click.option("--variant", default="double-gold-rush", help="The game.")
@click.option("--seed", help="Race on the deal of this seed, instead of a fresh one.")
def demo(variant: str, seed: str | None) -> None:
    """Start a throw-away server, race bots on it over WebSockets, and verify the replay."""
    run(_demo(variant, seed))


async def _demo(variant: str, seed: str | None) -> None:
    console = plain_console()
    async with _throwaway_server() as url, contextlib.AsyncExitStack() as stack:
        console.print(f"Started a server at {url}")
        clients = [await stack.enter_async_context(Client(url, patience_s=2)) for _ in BOTS]
        for client, (name, strength) in zip(clients, BOTS.items(), strict=True):
            await client.sign_up(f"{name} ({strength})", bot=True)
        race = await clients[0].create_race(
            variant, seats=len(BOTS), time_limit_s=TIME_LIMIT_S, countdown_s=0, seed=seed
        )
        console.print(f"{len(BOTS)} bots race {race.variant}, each over its own WebSocket.")
        console.print(f"Commitment {race.commitment}", soft_wrap=True)
        games = []
        for client in clients:
            await client.join(race.id)
            games.append(await stack.enter_async_context(client.connect(race.id)))
        console.print("", standings(await _race(console, games)), "")
        replay = await clients[0].replay(race.id)
    try:
        verify_replay(replay)
    except Fault as fault:
        raise click.ClickException(f"The replay does not hold. {fault}") from fault
    console.print(f"The seed, now unsealed, is {replay.seed}", soft_wrap=True)
    console.print(verdict(replay), soft_wrap=True)
    console.print("To play for yourself, run rushdeck serve and open the address that it prints.")


async def _race(console: Console, games: list[Connection]) -> Race:
    seats = zip(games, BOTS.values(), strict=True)
    with live_standings(console, games[0]):
        await asyncio.gather(*(play_bot(game, strength, speed=SPEED) for game, strength in seats))
        return await games[0].wait_for_finish()


@contextlib.asynccontextmanager
async def _throwaway_server() -> AsyncIterator[str]:
    # Drop the user's settings: they may name a real database or a broker.
    env = {name: value for name, value in os.environ.items() if not name.startswith("RUSHDECK_")}
    with tempfile.TemporaryDirectory(prefix="rushdeck-demo-") as folder:
        log = Path(folder, "server.log")
        with log.open("wb") as errors:
            server = await asyncio.create_subprocess_exec(
                *(sys.executable, "-m", "rushdeck", "serve", *_SERVER_OPTIONS),
                cwd=folder,
                env=env,
                stdin=asyncio.subprocess.DEVNULL,
                stdout=asyncio.subprocess.PIPE,
                stderr=errors,
            )
        try:
            url = await _read_server_url(server)
            if url is None:
                output = log.read_text(errors="replace").strip()
                raise click.ClickException(f"The server did not start. {output}")
            yield url
        finally:
            await _stop(server)


async def _read_server_url(server: asyncio.subprocess.Process) -> str | None:
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(START_TIMEOUT_S):
            while server.stdout and (line := await server.stdout.readline()):
                if found := re.search(rb"http://[\d.]+:\d+", line):
                    return found[0].decode()
    return None


async def _stop(server: asyncio.subprocess.Process) -> None:
    with contextlib.suppress(ProcessLookupError):
        server.terminate()
        try:
            await asyncio.wait_for(server.communicate(), STOP_TIMEOUT_S)
        except TimeoutError:
            server.kill()
            await server.wait()
