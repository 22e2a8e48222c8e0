"""A program that a test talks to while it runs."""

import asyncio
import contextlib
import re
import signal

from tests.support.api import PATIENCE_S, eventually
from tests.support.process import clean_environment


class Running:
    def __init__(self, process):
        self.process = process
        self._printed = bytearray()
        self._reader = asyncio.create_task(self._read())

    @property
    def output(self):
        """Standard output and standard error, so far."""
        return self._printed.decode(errors="replace")

    def type(self, line):
        self.process.stdin.write(f"{line}\n".encode())

    async def says(self, pattern):
        async def has_said():
            found = re.search(pattern, self.output)
            assert found or not self._reader.done(), self.output
            return found

        try:
            return await eventually(has_said)
        except TimeoutError:
            raise AssertionError(f"No {pattern!r} in:\n{self.output}") from None

    async def exit_code(self):
        await asyncio.wait_for(asyncio.shield(self._reader), PATIENCE_S)
        return await self.process.wait()

    async def interrupt(self):
        self.process.send_signal(signal.SIGINT)
        return await self.exit_code()

    async def kill(self):
        with contextlib.suppress(ProcessLookupError):
            self.process.kill()
        await self.exit_code()

    async def _read(self):
        while chunk := await self.process.stdout.read(2**16):
            self._printed += chunk


@contextlib.asynccontextmanager
async def running(*command, env=None):
    process = await asyncio.create_subprocess_exec(
        *map(str, command),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
        env=clean_environment(COLUMNS="200", **(env or {})),
        # Tests that run as a shell's background job would pass on its deafness to Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    program = Running(process)
    try:
        yield program
    finally:
        await program.kill()
        process.stdin.close()
    assert "Traceback" not in program.output, program.output
