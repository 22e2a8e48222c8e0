"""Finding the programs that some tests need, and free ports to run them on."""

import glob
import os
import shutil
import socket

import pytest


def find_program(*names, also=()):
    """The path of the first that is installed. Without one the test skips, saying so."""
    folders = [folder for pattern in also for folder in sorted(glob.glob(pattern), reverse=True)]
    search = os.pathsep.join([*folders, os.environ.get("PATH", ""), "/usr/sbin"])
    for name in names:
        if path := shutil.which(name, path=search):
            return path
    pytest.skip(f"{' or '.join(names)} is not installed")


def free_port():
    """A port below the range that the system hands out by itself, so it stays free for a restart.

    Each xdist worker has ports of its own.
    """
    worker = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0")[2:])
    for _ in range(2000):
        port = 12000 + 2000 * (worker % 10) + int.from_bytes(os.urandom(2)) % 2000
        with socket.socket() as probe:
            try:
                probe.bind(("127.0.0.1", port))
            except OSError:
                continue
        return port
    raise RuntimeError("No port is free.")
