"""`rushdeck serve` as a process of its own, on the real clock."""

import asyncio
import contextlib
import os
import signal
import sys
import tempfile

import httpx

from tests.support.api import PATIENCE_S, Api, eventually
from tests.support.programs import free_port

RUSHDECK = (sys.executable, "-m", "rushdeck")


def clean_environment(**more):
    return {**{k: v for k, v in os.environ.items() if not k.startswith("RUSHDECK_")}, **more}


class ServerProcess(Api):
    """It keeps its port through a restart."""

    def __init__(self, database_url, *arguments, env=None, program=RUSHDECK):
        self.port = free_port()
        super().__init__(f"http://127.0.0.1:{self.port}")
        self._arguments = ("--port", str(self.port), "--database-url", database_url, *arguments)
        self._command = (*program, "serve", *self._arguments)
        self._env = clean_environment(**{"RUSHDECK_POOL_SIZE": "0", **(env or {})})
        self._output = tempfile.TemporaryFile("a+")  # noqa: SIM115 - closed in aclose
        self.process = None

    @property
    def output(self):
        """All that it has printed and logged."""
        self._output.seek(0)
        return self._output.read()

    async def start(self):
        self.process = await asyncio.create_subprocess_exec(
            *self._command,
            stdout=self._output,
            stderr=self._output,
            env=self._env,
        )
        await eventually(self._answers)
        return self

    async def stop(self, how=signal.SIGTERM):
        """Return its exit code."""
        if self.process.returncode is None:
            self.process.send_signal(how)
        return await asyncio.wait_for(self.process.wait(), PATIENCE_S)

    async def kill(self):
        await self.stop(signal.SIGKILL)

    async def aclose(self):
        await super().aclose()
        try:
            await self.stop()
            assert "Traceback" not in self.output, self.output
        finally:
            await self.kill()
            self._output.close()

    async def _answers(self):
        assert self.process.returncode is None, self.output
        with contextlib.suppress(httpx.TransportError):
            return (await self.http.get("/healthz")).is_success
