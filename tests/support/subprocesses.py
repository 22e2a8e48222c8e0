"""Running a program to its end, while the test's own server goes on serving."""

import asyncio
import contextlib
from typing import NamedTuple

from tests.support.process import RUSHDECK, clean_environment

COMMAND_TIMEOUT_S = 120


class Finished(NamedTuple):
    code: int
    out: str
    err: str


async def run_program(*command, stdin=b"", env=None, cwd=None):
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        *map(str, command),
        stdin=pipe,
        stdout=pipe,
        stderr=pipe,
        cwd=cwd,
        env=clean_environment(no_proxy="127.0.0.1", COLUMNS="100", **(env or {})),
    )
    try:
        out, err = await asyncio.wait_for(process.communicate(stdin), COMMAND_TIMEOUT_S)
    finally:
        with contextlib.suppress(ProcessLookupError):
            process.kill()
        await process.wait()
    assert b"Traceback" not in err, err.decode()
    return Finished(process.returncode, out.decode(), err.decode())


async def rushdeck(*arguments, **options):
    return await run_program(*RUSHDECK, *arguments, **options)
