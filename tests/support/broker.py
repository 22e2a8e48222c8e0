"""A Valkey or Redis server of the tests' own."""

import contextlib
import socket
import subprocess
import time

from tests.support.api import PATIENCE_S
from tests.support.programs import find_program, free_port

PASSWORD = "brokersecret"


def wait_until_listening(port, process):
    give_up_at = time.monotonic() + PATIENCE_S
    while True:
        with contextlib.suppress(ConnectionRefusedError):
            return socket.create_connection(("127.0.0.1", port)).close()
        assert process.poll() is None, f"{process.args[0]} ended with {process.returncode}"
        assert time.monotonic() < give_up_at
        time.sleep(0.01)


class BrokerProcess:
    """It keeps its port through a restart. `{port}` in an argument stands for that."""

    def __init__(self, *arguments):
        self.port = free_port()
        self.url = f"valkey://:{PASSWORD}@127.0.0.1:{self.port}"
        self._command = [
            find_program("valkey-server", "redis-server"),
            *("--bind", "127.0.0.1", "--port", str(self.port)),
            *(a.format(port=self.port) for a in arguments or ("--requirepass", PASSWORD)),
            *("--save", ""),
        ]

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        self.process = subprocess.Popen(self._command, stdout=subprocess.DEVNULL)
        wait_until_listening(self.port, self.process)

    def kill(self):
        self.process.kill()
        self.process.wait()
