"""A low-priority child process for whatever takes too long to do on the event loop.

The standard library's process pool cannot interrupt a call at shutdown, and leaves its children
behind when the server is killed.
"""

import asyncio
import contextlib
import logging
import pickle
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Callable
from typing import TypeVar, TypeVarTuple, cast

from rushdeck.infra.runtime.cpu_worker import child
from rushdeck.infra.runtime.fair_queue import FairQueue
from rushdeck.protocol import ErrorCode, Refusal

log = logging.getLogger(__name__)

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

MAX_CALL_S = 120
MAX_WAIT_S = 60
MAX_WAITING_CALLS = 2500


class CpuWorkerUnavailable(Refusal):
    def __init__(self) -> None:
        message = "The solver is busy or restarting. Try again shortly."
        super().__init__(ErrorCode.UNAVAILABLE, message, retry_after_s=2)


class CpuWorker:
    """Started by the first call, and again by the next one if it has died."""

    def __init__(self) -> None:
        self._process: Process | None = None
        self.queue = FairQueue(
            slots=1,
            slots_per_client=1,
            max_waiting=MAX_WAITING_CALLS,
            timeout_s=MAX_WAIT_S,
            refusal=CpuWorkerUnavailable,
        )
        self._background_lock = asyncio.Lock()

    @property
    def pid(self) -> int | None:
        return self._process.pid if self._process else None

    async def call(
        self, work: Callable[[*Arguments], T], *arguments: *Arguments, client: str = ""
    ) -> T:
        """Run a module-level function in the child. Calls run one at a time, clients in rotation.

        `client` is the address that asked for the work, or empty for the server's own.
        """
        async with self.queue.slot(client):
            return cast(T, await self._exchange(pickle.dumps((work, arguments))))

    async def call_when_free(self, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """As `call`, at low priority: only one such call is in the queue at a time."""
        async with self._background_lock:
            return await self.call(work, *arguments)

    async def _exchange(self, request: bytes) -> object:
        try:
            async with asyncio.timeout(MAX_CALL_S):
                process = await self._running()
                assert process.stdin is not None
                assert process.stdout is not None
                process.stdin.write(request)
                length = await process.stdout.readexactly(child.LENGTH_BYTES)
                return pickle.loads(await process.stdout.readexactly(int.from_bytes(length)))
        except (OSError, EOFError) as failure:
            log.warning("The solver's process failed, and will be started again: %r", failure)
            await self.aclose()
            raise CpuWorkerUnavailable from failure
        except asyncio.CancelledError:
            await self.aclose()  # Or the next call would get this one's answer.
            raise

    async def _running(self) -> Process:
        if self._process is None or self._process.returncode is not None:
            await self.aclose()
            # -P keeps the working directory off the import path.
            command = (sys.executable, "-P", "-m", child.__name__)
            self._process = await asyncio.create_subprocess_exec(*command, stdin=PIPE, stdout=PIPE)
        return self._process

    async def aclose(self) -> None:
        process, self._process = self._process, None
        if process is None:
            return
        with contextlib.suppress(ProcessLookupError):
            process.kill()
        if process.stdin:
            process.stdin.close()
        await process.communicate()
