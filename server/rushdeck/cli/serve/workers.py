"""Several serving processes on one socket, and the parent that replaces any that dies."""

import logging
import multiprocessing
import os
import shutil
import signal
import socket
import sys
import tempfile
import threading
import time
from collections.abc import Callable

import click
from prometheus_client.multiprocess import mark_process_dead

from rushdeck.cli.database import run
from rushdeck.cli.serve.logs import logging_to_stderr
from rushdeck.cli.serve.process import STOP_SIGNALS, ProcessSettings, serve_until_stopped, stop
from rushdeck.infra.runtime.shared_metrics import FOLDER_VARIABLE

log = logging.getLogger(__name__)

POLL_S = 0.1
REPLACE_AFTER_S = 1
STOP_TIMEOUT_S = 10

_READY = ""
_fresh = multiprocessing.get_context("spawn")  # A fork would share the parent's metrics and locks.


class _Worker:
    def __init__(self, listener: socket.socket, settings: ProcessSettings) -> None:
        self._reports, theirs = _fresh.Pipe(duplex=False)
        self.process = _fresh.Process(target=_work, args=(listener, settings, theirs.send))
        # Ctrl-C reaches the whole group, and would get a traceback from a worker still importing.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            self.process.start()
        finally:
            signal.signal(signal.SIGINT, handler)
        theirs.close()
        self.is_ready = False
        self.failure: str | None = None

    def poll(self) -> None:
        exit_code = self.process.exitcode
        try:
            while self._reports.poll():
                report = self._reports.recv()
                self.is_ready, self.failure = report == _READY, report or None
        except (EOFError, BrokenPipeError):
            pass
        if exit_code is not None:
            self.failure = self.failure or f"A worker ended with exit code {exit_code}."

    def end(self, by: float) -> None:
        self.process.join(max(0, by - time.monotonic()))
        self.process.kill()
        self.process.join()
        self._reports.close()
        mark_process_dead(self.process.pid)  # type: ignore[no-untyped-call]


class Supervisor:
    def __init__(self, listener: socket.socket, settings: ProcessSettings) -> None:
        self._listener, self._settings = listener, settings
        self._workers: list[_Worker] = []
        self._is_stopping = False

    def run(self, count: int, on_ready: Callable[[], None]) -> None:
        """Until a signal. A worker that cannot make its first start ends them all."""
        for number in STOP_SIGNALS:
            signal.signal(number, self._stop)
        with tempfile.TemporaryDirectory(prefix="rushdeck-metrics-") as folder:
            os.environ[FOLDER_VARIABLE] = folder
            try:
                for _ in range(count):
                    self._workers.append(_Worker(self._listener, self._settings))
                self._await_first_start(on_ready)
                while self._poll():
                    self._replace_the_dead()
            finally:
                self._end_all()

    def _stop(self, *_: object) -> None:
        self._is_stopping = True

    def _poll(self) -> bool:
        time.sleep(POLL_S)
        for worker in self._workers:
            worker.poll()
        return not self._is_stopping

    def _await_first_start(self, on_ready: Callable[[], None]) -> None:
        while self._poll():
            for worker in self._workers:
                if worker.failure:
                    raise click.ClickException(worker.failure)
            if all(worker.is_ready for worker in self._workers):
                return on_ready()

    def _replace_the_dead(self) -> None:
        for worker in [worker for worker in self._workers if worker.failure]:
            log.error("%s Starting another.", worker.failure, extra={"worker": worker.process.pid})
            worker.end(by=time.monotonic() + STOP_TIMEOUT_S)
            self._workers.remove(worker)
            time.sleep(REPLACE_AFTER_S)
            if self._is_stopping:
                return
            self._workers.append(_Worker(self._listener, self._settings))

    def _end_all(self) -> None:
        self._listener.close()  # Or clients would queue here, and not be sent elsewhere.
        for worker in self._workers:
            worker.process.terminate()
        by = time.monotonic() + STOP_TIMEOUT_S
        for worker in self._workers:
            worker.end(by)


def _work(
    listener: socket.socket, settings: ProcessSettings, report: Callable[[str], None]
) -> None:
    listener.set_inheritable(False)
    threading.Thread(target=_stop_if_orphaned, daemon=True).start()
    with logging_to_stderr(settings.log_format, settings.log_level):
        try:
            run(serve_until_stopped(listener, settings, lambda: report(_READY)))
        except click.ClickException as failure:
            report(failure.message)
            sys.exit(1)
        finally:
            _remove_metrics_if_orphaned()  # Again, since a draining worker restores them.


def _stop_if_orphaned() -> None:
    """Otherwise the workers of a parent that was killed would keep its port from a restart."""
    if parent := multiprocessing.parent_process():
        parent.join()
        _remove_metrics_if_orphaned()
        stop()


def _remove_metrics_if_orphaned() -> None:
    if (parent := multiprocessing.parent_process()) and not parent.is_alive():
        shutil.rmtree(os.environ[FOLDER_VARIABLE], ignore_errors=True)
