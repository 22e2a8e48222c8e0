"""Starting a server's processes on a core of their own, and reading what they use."""

import asyncio
import os
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from signal import SIGTERM

import psutil

START_TIMEOUT_S = 120
STOP_TIMEOUT_S = 30


class CannotMeasure(Exception):
    """A program is missing, or a server failed."""


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port: int = probe.getsockname()[1]
        return port


def split_cores() -> set[int] | None:
    """Reserve a core for the server by moving this process off it. None if that is impossible."""
    if not hasattr(os, "sched_setaffinity") or len(cores := os.sched_getaffinity(0)) < 2:
        return None
    os.sched_setaffinity(0, cores - {max(cores)})
    return {max(cores)}


@contextmanager
def _running_on(cores: set[int] | None) -> Iterator[None]:
    if cores is None:
        yield
        return
    own = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores)
    try:
        yield
    finally:
        os.sched_setaffinity(0, own)


class Process:
    """A program that listens on a loopback port, with its child processes."""

    def __init__(
        self,
        command: Sequence[str | Path],
        port: int,
        cores: set[int] | None,
        *,
        env: Mapping[str, str] | None = None,
        user: str | None = None,
        cwd: Path | None = None,
        stop_signal: int = SIGTERM,
    ) -> None:
        self._port, self._stop_signal = port, stop_signal
        self._output = tempfile.TemporaryFile("a+")  # noqa: SIM115 - closed in stop
        # The defaults are what is measured, whatever the caller's shell has set.
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("RUSHDECK_")}
        with _running_on(cores):
            self._child = subprocess.Popen(
                command,
                env={**inherited, **(env or {})},
                user=user,
                cwd=cwd,
                stdin=subprocess.DEVNULL,
                stdout=self._output,
                stderr=self._output,
            )

    async def listening(self) -> None:
        deadline = time.monotonic() + START_TIMEOUT_S
        while self._child.poll() is None and time.monotonic() < deadline:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self._port)) == 0:
                    return
            await asyncio.sleep(0.02)
        raise CannotMeasure(f"A server did not start:\n{self.output()}")

    def output(self) -> str:
        """The end of what it has printed."""
        self._output.seek(0)
        return self._output.read()[-2000:]

    def stop(self, *, kill: bool = False) -> None:
        if self._child.poll() is None:
            processes = self._process_tree()
            if not kill:
                self._child.send_signal(self._stop_signal)
                with suppress(subprocess.TimeoutExpired):
                    self._child.wait(STOP_TIMEOUT_S)
            for process in processes:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            self._child.wait()
        self._output.close()

    def cpu_s(self) -> float:
        """User and system time so far, that of children which have ended included."""
        total = 0.0
        for process in self._process_tree():
            with suppress(psutil.NoSuchProcess):
                used = process.cpu_times()
                total += used.user + used.system + used.children_user + used.children_system
        return total

    def resident_bytes(self) -> int:
        total = 0
        for process in self._process_tree():
            with suppress(psutil.NoSuchProcess):
                total += process.memory_info().rss
        return total

    def _process_tree(self) -> list[psutil.Process]:
        if self._child.poll() is not None:
            raise CannotMeasure(f"A server has died:\n{self.output()}")
        parent = psutil.Process(self._child.pid)
        return [parent, *parent.children(recursive=True)]
