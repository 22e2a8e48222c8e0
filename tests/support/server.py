"""A real uvicorn server on the test's own event loop, with a clock that the test controls."""

import asyncio
import contextlib
import socket
from datetime import UTC, datetime

import pytest
import uvicorn
from sqlalchemy import update

from rushdeck.app.asgi import app_for_any_server, create_server
from rushdeck.app.wiring import Services
from rushdeck.features.races.store.due import due_to_start
from rushdeck.features.races.tables import heartbeat
from rushdeck.infra.common.times import to_unix_ms
from rushdeck.infra.db.connect import open_database
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.transport.uvicorn.server import HttpSettings
from tests.support.api import Api

START = datetime(2026, 3, 10, 12, tzinfo=UTC)

on_both_socket_paths = pytest.mark.parametrize("socket_path", ["own", "asgi"])
"""Runs a test under `rushdeck serve`'s socket class, and again over standard ASGI."""


class ManualClock(Clock):
    """It stands for the database's clock too."""

    def __init__(self, moment=START):
        self._elapsed_ms, self._origin_ms = 0, to_unix_ms(moment)
        super().__init__()

    def elapsed_ms(self):
        return self._elapsed_ms

    def reference_ms(self, database_offset_ms):
        return self._origin_ms + self._elapsed_ms

    def advance(self, seconds):
        """Time passes, and nothing is done about it. See `RunningServer.pass_time`."""
        self._elapsed_ms += round(seconds * 1000)

    def step(self, seconds):
        """Somebody sets the system's clock. No time passes."""
        self._origin_ms += round(seconds * 1000)


class RunningServer(Api):
    def __init__(self, url, services):
        super().__init__(url)
        self.services, self.db, self.clock = services, services.db, services.clock

    async def pass_time(self, seconds):
        """Move the clock as if the server had been up all the while, and do what is then due."""
        until = self.clock.steady() + round(seconds * 1000)
        starts = await self.db.read(due_to_start, self.clock.now() + round(seconds * 1000), 10**6)
        for race_id, due_at in starts:  # Each on time, or its start would be moved.
            if due_at > self.clock.now():
                await self._advance(due_at - self.clock.now())
            await self.services.races.catch_up(race_id)
        await self._advance(until - self.clock.steady())
        await self.run_jobs()

    async def _advance(self, duration_ms):
        async with contextlib.AsyncExitStack() as no_job_midway:
            # Last job first, since a sweep takes the heartbeat's lock inside its own.
            for job in reversed(self.services.scheduler.jobs):
                await no_job_midway.enter_async_context(job.lock)
            self.clock.advance(duration_ms / 1000)
            await self.db.write(_set_heartbeat, self.clock.read())

    async def finish_tasks(self):
        """Wait for background work, such as an analysis. Polling would starve the CPU worker."""
        while tasks := self.services.scheduler.tasks:
            await asyncio.wait(tasks)

    async def run_jobs(self):
        await self.services.scheduler.run_jobs_now()


def _set_heartbeat(conn, reading):
    conn.execute(update(heartbeat).values(beat_at=reading.now, clock_shift_ms=reading.shift_ms))


def _plain_uvicorn(services, settings):
    app = app_for_any_server(services, settings.origins)
    # Without compression, a stalled reader's buffers fill as fast as under our own class.
    return uvicorn.Server(
        uvicorn.Config(app, lifespan="off", log_config=None, ws_per_message_deflate=False)
    )


@contextlib.asynccontextmanager
async def running_server(
    database_url, *, port=0, settings=None, clock=None, pool_size=0, socket_path="own", **options
):
    """`options` are the service's. With the `socket_path` "asgi", uvicorn is as it comes."""
    async with contextlib.aclosing(await open_database(database_url)) as db:
        services = Services(db, clock=clock or ManualClock(), pool_size=pool_size, **options)
        make_server = {"own": create_server, "asgi": _plain_uvicorn}[socket_path]
        server = make_server(services, settings or HttpSettings())
        server.capture_signals = contextlib.nullcontext
        listener = socket.create_server(("127.0.0.1", port), backlog=2048)
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        async with services.running():
            await services.scheduler.run_jobs_now()
            serving = asyncio.create_task(server.serve([listener]))
            try:
                async with contextlib.aclosing(RunningServer(url, services)) as running:
                    yield running
            finally:
                server.should_exit = True
                await serving
