"""Background work: one-off tasks, and jobs that come round on a timer."""

import asyncio
import contextlib
import logging
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

from rushdeck.service.clock import Clock
from rushdeck.store.database import Unavailable

log = logging.getLogger(__name__)


class Tasks:
    """Keeps tasks alive, reports their faults and cancels them at the end."""

    def __init__(self) -> None:
        self._running: set[asyncio.Task[None]] = set()

    def __len__(self) -> int:
        return len(self._running)

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._finished)
        return task

    async def cancel(self, grace_s: float) -> None:
        """Cancelling mid-transaction costs a connection, so tasks get a moment to end."""
        if self._running:
            await asyncio.wait(self._running, timeout=grace_s)
        while self._running:
            for task in self._running:
                task.cancel()
            await asyncio.wait(self._running)

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._running.discard(task)
        if not task.cancelled() and task.exception():
            log.error("A background task failed.", exc_info=task.exception())


class Job:
    """Work that every process does now and then, and that is harmless to do twice."""

    def __init__(self, clock: Clock, every_s: float, work: Callable[[], Awaitable[None]]) -> None:
        self._clock, self._every_s, self._work = clock, every_s, work
        self.turn = asyncio.Lock()
        self._due = asyncio.Event()
        self._alarm: tuple[float, asyncio.TimerHandle] | None = None
        self._stopped = False

    async def run(self) -> None:
        """Do it now. If the database is away, the next turn will do."""
        async with self.turn:
            with contextlib.suppress(Unavailable):
                await self._work()

    def run_by(self, moment: int) -> None:
        """Bring the next turn forward, if `moment` on the server's clock is sooner."""
        self._set_alarm((moment - self._clock.now() + 1) / 1000)

    async def repeat(self) -> None:
        while not self._stopped:
            try:
                await self.run()
            except Exception:
                log.exception("A job failed, and will be tried again.")
            self._set_alarm(self._every_s)
            await self._due.wait()
            self._due.clear()

    def stop(self) -> None:
        self._stopped = True
        self._ring()

    def _set_alarm(self, delay_s: float) -> None:
        loop = asyncio.get_running_loop()
        at = loop.time() + min(max(delay_s, 0.001), self._every_s)
        if self._stopped or (self._alarm and self._alarm[0] <= at):
            return
        if self._alarm:
            self._alarm[1].cancel()
        self._alarm = at, loop.call_at(at, self._ring)

    def _ring(self) -> None:
        if self._alarm:
            self._alarm[1].cancel()
        self._alarm = None
        self._due.set()
