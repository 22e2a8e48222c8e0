"""`rushdeck serve`, forked from a process that has done its imports: they are most of a start."""

import asyncio
import contextlib
import multiprocessing
import os
from multiprocessing.reduction import DupFd

import pytest

from rushdeck.cli import main
from tests.support.operating import at_length
from tests.support.process import ServerProcess

_forking = multiprocessing.get_context("forkserver")
_forking.set_forkserver_preload(["rushdeck.cli.serve.command", __name__])


@pytest.fixture
async def fork_server():
    """As `start_process`, but quicker."""
    async with contextlib.AsyncExitStack() as stack:

        def start(url, *arguments, **options):
            server = ForkedServer(url, *arguments, **options)
            stack.push_async_callback(server.aclose)
            return server.start()

        yield start


class ForkedServer(ServerProcess):
    async def start(self):
        self.process = _Child(self._arguments, self._env, DupFd(self._output.fileno()))
        await at_length(self._answers)
        return self


class _Child:
    """What `ServerProcess` uses of asyncio's `Process`."""

    def __init__(self, *arguments):
        self._process = _forking.Process(target=_serve, args=arguments)
        self._process.start()
        self.pid, self.returncode = self._process.pid, None
        self._has_ended = asyncio.Event()
        asyncio.get_running_loop().add_reader(self._process.sentinel, self._reap)

    def send_signal(self, number):
        os.kill(self.pid, number)

    async def wait(self):
        await self._has_ended.wait()
        return self.returncode

    def _reap(self):
        asyncio.get_running_loop().remove_reader(self._process.sentinel)
        self._process.join()
        self.returncode = self._process.exitcode
        self._process.close()
        self._has_ended.set()


def _serve(arguments, environment, output):
    os.environ.clear()
    os.environ.update(environment)
    descriptor = output.detach()
    os.dup2(descriptor, 1)
    os.dup2(descriptor, 2)
    main(["serve", *arguments])
