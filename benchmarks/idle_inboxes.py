"""`python -m benchmarks.idle_inboxes`: what players cost who are online and do nothing."""

import asyncio
import shutil
import tempfile
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from time import perf_counter

import click
import msgspec

from benchmarks.inspected import MIB, Inspected, inspected, pass_verdict
from benchmarks.postgresql import postgresql
from benchmarks.processes import CannotMeasure, Process, free_port, split_cores
from rushdeck.client import Client, ClientError
from rushdeck.loadtest.concurrency import run_concurrently
from rushdeck.loadtest.process_setup import allow_open_files, run_fast
from rushdeck.loadtest.websocket import WebSocket
from rushdeck.protocol import Hello

MAX_KIB = 20
MAX_CPU = 0.10
HELLO_TIMEOUT_S = 30
SIGN_UPS_AT_ONCE = 8
SPARE_FILES = 200


@dataclass
class Idle:
    sockets: int
    seconds: float
    bytes_before: int
    bytes_peak: int
    server_cpu: float
    backend_cpu: dict[str, float]
    """The shares of a core of PostgreSQL and the broker, if they are used."""
    closes: Counter[int]
    """The close codes of the sockets that did not last."""
    faults: list[str]

    @property
    def kib_per_socket(self) -> float:
        return (self.bytes_peak - self.bytes_before) / 1024 / self.sockets

    def shortfalls(self) -> list[str]:
        found = list(self.faults)
        if self.closes:
            found.append(f"Sockets were closed, by code: {dict(self.closes)}.")
        if self.kib_per_socket > MAX_KIB:
            found.append(f"A socket takes over {MAX_KIB} KiB.")
        if self.server_cpu >= MAX_CPU:
            found.append(f"The server does not stay under {MAX_CPU:.0%} of a core.")
        return found


class Inboxes:
    """Inbox sockets that only answer pings."""

    def __init__(self, server_url: str) -> None:
        self.closes = Counter[int]()
        self._url = f"ws{server_url.removeprefix('http')}/api/v1/me/ws"
        self._sockets: list[WebSocket] = []

    async def open(self, token: str) -> None:
        answers = asyncio.Queue[bytes]()
        socket = await WebSocket(self._url, answers.put_nowait, self._count_close).open()
        self._sockets.append(socket)
        socket.send(msgspec.json.encode(Hello(token)))
        try:
            answer = await asyncio.wait_for(answers.get(), HELLO_TIMEOUT_S)
        except TimeoutError:
            raise CannotMeasure(f"A hello had no answer in {HELLO_TIMEOUT_S} s.") from None
        if msgspec.json.decode(answer)["type"] != "inbox":
            raise CannotMeasure(f"A hello was answered {answer.decode()}")

    def close(self) -> None:
        for socket in self._sockets:
            socket.close()

    def _count_close(self, code: int) -> None:
        self.closes[code] += 1


async def idle_inboxes(database: str, sockets: int, seconds: float, cores: set[int] | None) -> Idle:
    async with _backends(database, cores) as (options, backends):
        options += ["--no-rate-limits"]
        # Another process signs the players up. Memory left over from that would hide growth.
        async with inspected(cores, *options) as server:
            first, *tokens = await _sign_up(server.url, 1 + sockets)
        async with inspected(cores, *options) as server:
            inboxes = Inboxes(server.url)
            try:
                await inboxes.open(first)  # Keep one-off loading out of the figure.
                before = server.resident_bytes()
                await run_concurrently(inboxes.open, tokens)
                peak, (server_cpu, *others) = await _watch(server, [*backends.values()], seconds)
                return Idle(
                    sockets=len(tokens),
                    seconds=seconds,
                    bytes_before=before,
                    bytes_peak=peak,
                    server_cpu=server_cpu,
                    backend_cpu=dict(zip(backends, others, strict=True)),
                    closes=inboxes.closes,
                    faults=server.tracebacks(),
                )
            finally:
                inboxes.close()


@asynccontextmanager
async def _backends(
    database: str, cores: set[int] | None
) -> AsyncIterator[tuple[list[str], dict[str, Process]]]:
    """The options of `rushdeck serve`, and the processes that they point at."""
    async with AsyncExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="rushdeck-benchmark-"))
        if database == "sqlite":
            yield ["--database-url", f"sqlite:///{folder}/rushdeck.db"], {}
            return
        program = shutil.which("valkey-server") or shutil.which("redis-server")
        if program is None:
            raise CannotMeasure("There is no valkey-server or redis-server on PATH.")
        port = free_port()
        command = [program, "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
        broker = Process([*command, "--dir", folder], port, cores)
        stack.callback(broker.stop)
        await broker.listening()
        url, process = await stack.enter_async_context(postgresql(cores))
        options = ["--database-url", url, "--broker-url", f"valkey://127.0.0.1:{port}"]
        yield options, {"PostgreSQL": process, "broker": broker}


async def _sign_up(server_url: str, count: int) -> list[str]:
    numbers, tokens = iter(range(count)), list[str]()

    async def work(_: int) -> None:
        async with Client(server_url, patience_s=0) as client:
            for number in numbers:
                client.token = None
                tokens.append((await client.sign_up(f"Idle {number}")).token)

    await run_concurrently(work, range(SIGN_UPS_AT_ONCE))
    return tokens


async def _watch(
    server: Inspected, backends: list[Process], seconds: float
) -> tuple[int, list[float]]:
    """The server's peak memory, and the share of a core of the server and then of each backend."""
    processes = [server, *backends]
    began, before_s = perf_counter(), [process.cpu_s() for process in processes]
    peak = server.resident_bytes()
    while (left_s := began + seconds - perf_counter()) > 0:
        await asyncio.sleep(min(1, left_s))
        peak = max(peak, server.resident_bytes())
    used_s = [process.cpu_s() - was for process, was in zip(processes, before_s, strict=True)]
    elapsed_s = perf_counter() - began
    return peak, [used / elapsed_s for used in used_s]


@click.command(context_settings={"show_default": True})
@click.option(
    "--database",
    default="sqlite",
    type=click.Choice(["sqlite", "postgresql"]),
    help="PostgreSQL comes with a Valkey or Redis broker.",
)
@click.option("--sockets", default=10_000, type=click.IntRange(1, 25_000), help="One a player.")
@click.option(
    "--seconds",
    default=80,
    type=click.IntRange(60, 1200),
    help="How long they idle. Long enough for the server to ping every one.",
)
@click.option("--no-pin", is_flag=True, help="Let the system choose the cores.")
def main(database: str, sockets: int, seconds: int, no_pin: bool) -> None:
    """Exit 1 unless idle inbox sockets take at most 20 KiB each, and under 10% of a core."""
    if (allowed := allow_open_files(sockets + SPARE_FILES)) < sockets + SPARE_FILES:
        raise click.ClickException(f"Only {allowed} files may be open. Raise ulimit -n.")
    click.echo(f"Signing up {sockets:,} players first, which can take minutes.", err=True)
    try:
        run = run_fast(idle_inboxes(database, sockets, seconds, None if no_pin else split_cores()))
    except (CannotMeasure, ClientError) as error:
        raise click.ClickException(str(error)) from None
    click.echo(f"{run.sockets:,} inbox sockets on {database}, idle for {run.seconds} s")
    click.echo(
        f"memory: {run.kib_per_socket:.1f} KiB a socket "
        f"({run.bytes_before / MIB:.0f} MiB before, {run.bytes_peak / MIB:.0f} MiB at the peak)"
    )
    shares = {"server": run.server_cpu, **run.backend_cpu}
    click.echo(f"CPU: {', '.join(f'{name} {share:.1%}' for name, share in shares.items())}")
    verdict = f"A socket takes at most {MAX_KIB} KiB, and the server under {MAX_CPU:.0%} of a core."
    pass_verdict(run.shortfalls(), verdict)


if __name__ == "__main__":
    main()
