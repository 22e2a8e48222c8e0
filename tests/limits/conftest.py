import contextlib
import sqlite3
from dataclasses import replace

import pytest

from rushdeck.infra.db import sqlite
from rushdeck.infra.runtime.limits import Limits
from tests.support.api import PATIENCE_S


@pytest.fixture
def limited(sqlite_url, start_server):
    """`await limited(max_sockets=2)` is a server with the other limits at their defaults."""
    return lambda **limits: start_server(sqlite_url, limits=replace(Limits(), **limits))


@pytest.fixture
def stalled_disk(monkeypatch):
    """Within `with stalled_disk(server)`, reads go on but nothing can be committed."""
    monkeypatch.setattr(sqlite, "LOCK_WAIT_MS", PATIENCE_S * 1000)

    @contextlib.contextmanager
    def stall(server):
        with contextlib.closing(sqlite3.connect(server.db.url.database)) as other_process:
            other_process.execute("BEGIN IMMEDIATE")
            yield

    return stall
