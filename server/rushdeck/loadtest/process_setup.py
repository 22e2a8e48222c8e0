"""Setting this process up for many sockets: the limit on open files, and uvloop."""

import asyncio
import sys
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")

if sys.platform == "win32":

    def allow_open_files(wanted: int) -> int:
        return wanted

    def run_fast(main: Coroutine[Any, Any, T]) -> T:
        return asyncio.run(main)

else:
    import resource

    import uvloop

    def allow_open_files(wanted: int) -> int:
        """Raise this process's limit towards `wanted`, and return what it now is."""
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if soft == resource.RLIM_INFINITY:
            return wanted
        allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, allowed), hard))
        return resource.getrlimit(resource.RLIMIT_NOFILE)[0]

    def run_fast(main: Coroutine[Any, Any, T]) -> T:
        return uvloop.run(main)
