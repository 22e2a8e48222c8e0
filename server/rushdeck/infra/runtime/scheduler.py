"""Background work: one-off tasks, and periodic jobs."""

import asyncio
import contextlib
import logging
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

from rushdeck.infra.db.database import Unavailable
from rushdeck.infra.runtime.clock import Clock

log = logging.getLogger(__name__)

STOP_GRACE_S = 1


class Job:
    """Periodic work. Every process runs it, so it must be safe to run twice."""

    def __init__(self, clock: Clock, every_s: float, work: Callable[[], Awaitable[None]]) -> None:
        self._clock, self._every_s, self._work = clock, every_s, work
        self.lock = asyncio.Lock()
        self._due = asyncio.Event()
        self._timer: tuple[float, asyncio.TimerHandle] | None = None
        self._stopped = False

    async def run(self) -> None:
        """Run it now. If the database is unreachable, the next run tries again."""
        async with self.lock:
            with contextlib.suppress(Unavailable):
                await self._work()

    def run_by(self, moment: int) -> None:
        """Bring the next run forward, if `moment` on the server's clock is sooner."""
        self._schedule((moment - self._clock.now() + 1) / 1000)

    async def repeat(self) -> None:
        while not self._stopped:
            try:
                await self.run()
            except Exception:
                log.exception("A job failed, and will be tried again.")
            self._schedule(self._every_s)
            await self._due.wait()
            self._due.clear()

    def stop(self) -> None:
        self._stopped = True
        self._wake()

    def _schedule(self, delay_s: float) -> None:
        loop = asyncio.get_running_loop()
        at = loop.time() + min(max(delay_s, 0.001), self._every_s)
        if self._stopped or (self._timer and self._timer[0] <= at):
            return
        if self._timer:
            self._timer[1].cancel()
        self._timer = at, loop.call_at(at, self._wake)

    def _wake(self) -> None:
        if self._timer:
            self._timer[1].cancel()
        self._timer = None
        self._due.set()


class Scheduler:
    """Owns all background work: keeps it alive, logs its faults and cancels it at the end."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self.jobs: list[Job] = []
        self.tasks: set[asyncio.Task[None]] = set()
        """The one-off tasks that are running."""
        self._job_loops: list[asyncio.Task[None]] = []
        self.is_draining = False
        """The process is shutting down, so long work should neither begin nor go on."""

    def every(self, seconds: float, work: Callable[[], Awaitable[None]]) -> Job:
        """Add a job. It first runs when the scheduler starts."""
        self.jobs.append(Job(self._clock, seconds, work))
        return self.jobs[-1]

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self.tasks.add(task)
        task.add_done_callback(self._finished)
        return task

    def start(self) -> None:
        self._job_loops = [asyncio.create_task(job.repeat()) for job in self.jobs]

    async def run_jobs_now(self) -> None:
        for job in self.jobs:
            await job.run()

    async def stop(self) -> None:
        """Cancelling mid-transaction costs a connection, so tasks get a moment to end."""
        for job in self.jobs:
            job.stop()
        if running := self._running():
            await asyncio.wait(running, timeout=STOP_GRACE_S)
        while running := self._running():
            for task in running:
                task.cancel()
            await asyncio.wait(running)

    def _running(self) -> list[asyncio.Task[None]]:
        return [task for task in (*self._job_loops, *self.tasks) if not task.done()]

    def _finished(self, task: asyncio.Task[None]) -> None:
        self.tasks.discard(task)
        if not task.cancelled() and task.exception():
            log.error("A background task failed.", exc_info=task.exception())
