"""The servers that can be measured, each started afresh for every measurement."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import Protocol

import httpx

from benchmarks import postgresql
from benchmarks.peers.boardgame import BoardgameTarget
from benchmarks.peers.colyseus import ColyseusTarget
from benchmarks.peers.relay import RelayTarget
from benchmarks.processes import START_TIMEOUT_S, CannotMeasure, Process, free_port
from rushdeck.client.transport import http_client
from rushdeck.loadtest.target_server import RushdeckTarget, TargetServer

PEERS_FOLDER = Path(__file__).parent / "peers"
NODE_VERSION = 22

RELEASE = "7ff6968"
"""The commit that some targets are set against."""
TITLES = {
    "sqlite": "Rushdeck on SQLite",
    "postgresql": "Rushdeck on PostgreSQL",
    "relay": "Starlette relay",
    "colyseus": "Colyseus",
    "boardgame": "boardgame.io",
    "sqlite-release": f"{RELEASE} on SQLite",
    "postgresql-release": f"{RELEASE} on PostgreSQL",
}
DATABASES = ("sqlite", "postgresql")
WITH_PEERS = (*DATABASES, "relay", "colyseus", "boardgame")
WITH_RELEASE = ("sqlite", "sqlite-release", "postgresql", "postgresql-release")
_PEER_TARGETS: dict[str, Callable[[int], TargetServer]] = {
    "relay": RelayTarget,
    "colyseus": ColyseusTarget,
    "boardgame": BoardgameTarget,
}


class Server(Protocol):
    def target(self) -> TargetServer: ...

    def cpu_s(self) -> float: ...


def check_installed(name: str) -> None:
    """Raise if the server needs a program that is missing, before a long run starts."""
    if name.startswith("postgresql"):
        postgresql.programs()
    elif name in ("colyseus", "boardgame"):
        if int(node_version().partition(".")[0] or 0) < NODE_VERSION:
            raise CannotMeasure(f"{TITLES[name]} needs Node {NODE_VERSION} or later on PATH.")
        if not (PEERS_FOLDER / "node_modules").is_dir():
            raise CannotMeasure(f"{TITLES[name]} needs `npm ci --prefix benchmarks/peers`.")


def node_version() -> str:
    if not shutil.which("node"):
        return ""
    return subprocess.check_output(["node", "--version"], text=True).strip().lstrip("v")


def running(name: str, cores: set[int] | None) -> AbstractAsyncContextManager[Server]:
    return rushdeck(name, cores) if name in DATABASES else _peer(name, cores)


class Peer:
    def __init__(self, name: str, cores: set[int] | None) -> None:
        self._name, self._port = name, free_port()
        command: list[str | Path] = ["node", PEERS_FOLDER / f"{name}_server.js"]
        if name == "relay":
            command = [sys.executable, PEERS_FOLDER / "relay_server.py"]
        # Outside production boardgame.io freezes and checks its state after every move.
        env = {"NODE_ENV": "production"}
        self.process = Process([*command, str(self._port)], self._port, cores, env=env)

    def target(self) -> TargetServer:
        return _PEER_TARGETS[self._name](self._port)

    def cpu_s(self) -> float:
        return self.process.cpu_s()


@asynccontextmanager
async def _peer(name: str, cores: set[int] | None) -> AsyncIterator[Peer]:
    peer = Peer(name, cores)
    try:
        await peer.process.listening()
        yield peer
    finally:
        peer.process.stop(kill=True)


class Rushdeck:
    """`rushdeck serve` at its defaults, but for rate limits and the deal pool.

    A load names its seeds and draws no deal, so a pool would only add the one-off cost of its
    first filling. The scenario `deals` measures that by itself.
    """

    def __init__(self, database_url: str, database: Process | None, cores: set[int] | None) -> None:
        self.database_url, self._database, self._cores = database_url, database, cores
        self._process: Process | None = None
        self._port = free_port()
        self.url = f"http://127.0.0.1:{self._port}"
        self.source: Path | None = None
        """The `server` folder of another commit, to run in place of this one."""

    async def launch(self, pool_size: int = 0) -> None:
        """Start the server and wait for `/healthz`, since the port opens before the database."""
        command = [sys.executable, "-m", "rushdeck", "serve", "--no-rate-limits"]
        command += ["--port", str(self._port), "--database-url", self.database_url]
        command += ["--pool-size", str(pool_size)]
        env = {"PYTHONPATH": str(self.source)} if self.source else {}
        self._process = Process(command, self._port, self._cores, env=env)
        await self._process.listening()
        try:
            async with http_client(httpx.URL(self.url), START_TIMEOUT_S) as http:
                await http.get(f"{self.url}/healthz")
        except httpx.TransportError:
            raise CannotMeasure(f"Rushdeck did not start:\n{self._process.output()}") from None

    def kill(self) -> None:
        if self._process:
            self._process.stop(kill=True)

    def target(self) -> TargetServer:
        return RushdeckTarget(self.url)

    def cpu_s(self) -> float:
        return sum(process.cpu_s() for process in (self._process, self._database) if process)

    def resident_bytes(self) -> int:
        """The server's memory, without PostgreSQL's, which does not grow with sockets."""
        return self._process.resident_bytes() if self._process else 0


@asynccontextmanager
async def unlaunched(database: str, cores: set[int] | None) -> AsyncIterator[Rushdeck]:
    """A server that is not started yet, with an empty database that can be filled first."""
    async with AsyncExitStack() as stack:
        if database == "postgresql":
            url, process = await stack.enter_async_context(postgresql.postgresql(cores))
            server = Rushdeck(url, process, cores)
        else:
            folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="rushdeck-benchmark-"))
            server = Rushdeck(f"sqlite:///{folder}/rushdeck.db", None, cores)
        stack.callback(server.kill)
        yield server


@asynccontextmanager
async def rushdeck(name: str, cores: set[int] | None) -> AsyncIterator[Rushdeck]:
    database = name.removesuffix("-release")
    async with unlaunched(database, cores) as server:
        with tempfile.TemporaryDirectory(prefix="rushdeck-release-") as folder:
            if name != database:
                server.source = _check_out_release(Path(folder))
            await server.launch()
            yield server


def _check_out_release(folder: Path) -> Path:
    command = ["git", "-C", str(Path(__file__).parents[1]), "archive", RELEASE]
    archive = subprocess.run(command, capture_output=True, check=False)
    if archive.returncode:
        raise CannotMeasure(f"Cannot check out {RELEASE}: {archive.stderr.decode().strip()}")
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    subprocess.run([sys.executable, "-m", "compileall", "-q", folder / "server"], check=True)
    return folder / "server"
