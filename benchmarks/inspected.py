"""A server on SQLite whose heap, log and metrics can be inspected, for runs under stress."""

import asyncio
import json
import shutil
import sys
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import click
import httpx
from prometheus_client.parser import text_string_to_metric_families

from benchmarks.processes import START_TIMEOUT_S, Process, free_port
from rushdeck.client.transport import http_client

MIB = 2**20


class Inspected(Process):
    def __init__(self, folder: str, cores: set[int] | None, options: tuple[str, ...]) -> None:
        self.port, self._census_port = free_port(), free_port()
        self.url, self.database = f"http://127.0.0.1:{self.port}", f"{folder}/rushdeck.db"
        command = [sys.executable, "-m", "benchmarks.census", str(self._census_port), "serve"]
        command += ["--port", str(self.port), "--database-url", f"sqlite:///{self.database}"]
        super().__init__([*command, "--pool-size", "0", *options], self.port, cores)

    async def census(self) -> dict[str, int]:
        reader, writer = await asyncio.open_connection("127.0.0.1", self._census_port)
        counts: dict[str, int] = json.loads(await reader.read())
        writer.close()
        return counts | {"resident MiB": self.resident_bytes() // MIB}

    async def faults(self) -> list[str]:
        """Server errors: 5xx responses and logged tracebacks. Refusing a client is not one."""
        faults = [
            f"{sample.value:.0f} requests were answered {sample.labels['status']}."
            for family in text_string_to_metric_families(await self.metrics())
            for sample in family.samples
            if sample.name == "rushdeck_requests_total" and int(sample.labels["status"]) >= 500
            if sample.value
        ]
        return faults + self.tracebacks()

    def tracebacks(self) -> list[str]:
        self._output.seek(0)
        traceback = next((line for line in self._output if "Traceback" in line), None)
        return [f"The log has a traceback: {traceback}"] if traceback else []

    async def metrics(self) -> str:
        async with http_client(httpx.URL(self.url), START_TIMEOUT_S) as http:
            return (await http.get(f"{self.url}/metrics")).raise_for_status().text


@asynccontextmanager
async def inspected(
    cores: set[int] | None, *options: str, template: str | None = None
) -> AsyncIterator[Inspected]:
    """`options` are those of `rushdeck serve`. The database starts as a copy of `template`."""
    with tempfile.TemporaryDirectory(prefix="rushdeck-benchmark-") as folder:
        if template:
            shutil.copy(template, f"{folder}/rushdeck.db")
        server = Inspected(folder, cores, options)
        try:
            await server.listening()
            await server.metrics()  # The port is open before the database is.
            yield server
        finally:
            server.stop(kill=True)


def pass_verdict(shortfalls: list[str], otherwise: str) -> None:
    if shortfalls:
        raise click.ClickException("\n".join(shortfalls))
    click.echo(otherwise)
