"""The thread in which SQLite waits for the disk.

An executor's two futures and its locks would cost more than the commit itself.
"""

import asyncio
import sqlite3
import threading
from collections.abc import Callable
from queue import SimpleQueue
from typing import NamedTuple


class _Commit(NamedTuple):
    connection: sqlite3.Connection
    loop: asyncio.AbstractEventLoop
    on_done: Callable[[Exception | None], None]


class CommitThread:
    def __init__(self) -> None:
        self._queue: SimpleQueue[_Commit | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._run, name="sqlite-commit", daemon=True)
        self._thread.start()

    def commit(
        self, connection: sqlite3.Connection, on_done: Callable[[Exception | None], None]
    ) -> None:
        """`on_done` is called on this event loop, with the failure if there was one."""
        assert self._thread.is_alive(), "The database has been closed."
        self._queue.put(_Commit(connection, asyncio.get_running_loop(), on_done))

    def stop(self) -> None:
        self._queue.put(None)
        self._thread.join()

    def _run(self) -> None:
        while commit := self._queue.get():
            try:
                commit.connection.commit()
            except Exception as failure:  # noqa: BLE001 - The writer raises it.
                commit.loop.call_soon_threadsafe(commit.on_done, failure)
            else:
                commit.loop.call_soon_threadsafe(commit.on_done, None)
