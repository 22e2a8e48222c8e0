"""A throw-away PostgreSQL with its default settings, so every commit is synced to disk."""

import asyncio
import glob
import os
import shutil
import subprocess
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from signal import SIGINT

import asyncpg

from benchmarks.processes import START_TIMEOUT_S, CannotMeasure, Process, free_port


def programs() -> Path:
    debian = sorted(glob.glob("/usr/lib/postgresql/*/bin"), reverse=True)
    initdb = shutil.which("initdb", path=os.pathsep.join([os.environ.get("PATH", ""), *debian]))
    if initdb is None:
        raise CannotMeasure("PostgreSQL is not installed: there is no initdb on PATH.")
    return Path(initdb).resolve().parent


@asynccontextmanager
async def postgresql(cores: set[int] | None) -> AsyncIterator[tuple[str, Process]]:
    """The URL of an empty database, and the server's processes."""
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
    with tempfile.TemporaryDirectory(prefix="rushdeck-benchmark-") as name:
        folder, port = Path(name), free_port()
        if user:
            shutil.chown(folder, user)
        initdb = [f"{programs()}/initdb", "-Urushdeck", "-Atrust", "-EUTF8", "--no-sync", "data"]
        subprocess.run(initdb, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        command = [f"{programs()}/postgres", "-Ddata", "-h127.0.0.1", f"-p{port}", "-k", name]
        process = Process(command, port, cores, user=user, cwd=folder, stop_signal=SIGINT)
        try:
            await process.listening()
            url = f"postgresql://rushdeck@127.0.0.1:{port}/postgres"
            await asyncio.wait_for(_accepting(url), START_TIMEOUT_S)
            yield url, process
        finally:
            process.stop()


async def settle(url: str) -> None:
    """Vacuum and checkpoint now, so that a bulk load does not trigger them during a measurement."""
    conn = await asyncpg.connect(url, ssl=False)
    try:
        await conn.execute("VACUUM ANALYZE")
        await conn.execute("CHECKPOINT")
    finally:
        await conn.close()


async def _accepting(url: str) -> None:
    while True:
        try:
            conn = await asyncpg.connect(url, ssl=False)
        except asyncpg.CannotConnectNowError:
            await asyncio.sleep(0.05)
        else:
            await conn.close()
            return
