"""Real databases and real servers. A test that takes `database_url` runs on both databases."""

import asyncio
import contextlib
import gc
import logging
import os
import shutil

import pytest
from hypothesis import HealthCheck, settings

from rushdeck.infra.db.connect import open_database
from rushdeck.infra.db.migrate import migrate
from rushdeck.infra.db.url import parse_url
from tests.support.postgresql import Postgresql
from tests.support.process import ServerProcess
from tests.support.server import running_server

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """The socket's path has nothing to do with the database, so one will do for the second."""

    def is_redundant(item):
        params = item.callspec.params if hasattr(item, "callspec") else {}
        return (params.get("socket_path"), params.get("database_url")) == ("asgi", "postgresql")

    items[:] = [item for item in items if not is_redundant(item)]


def pytest_collection_finish():
    gc.freeze()  # Or every full collection walks all that was imported.


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("RUSHDECK_TESTS_MAY_NOT_SKIP"):
        report.outcome, report.longrepr = "failed", f"Not allowed here: {report.longrepr[-1]}"
    return report


@pytest.fixture(autouse=True)
def no_traceback_is_logged(caplog):
    """A test that means to cause one calls `caplog.clear()` after it."""
    yield
    records = caplog.get_records("call") + caplog.get_records("teardown")
    faults = [r for r in records if r.exc_info and r.levelno >= logging.WARNING]
    assert not faults, "\n".join(map(logging.Formatter().format, faults))


def _on_own_loop(work):
    with contextlib.closing(asyncio.new_event_loop()) as loop:
        return loop.run_until_complete(work)


@pytest.fixture(scope="session")
def postgresql():
    with Postgresql() as server:
        yield server


@pytest.fixture(scope="session")
def postgresql_template(postgresql):
    url = _on_own_loop(postgresql.create_database())
    _on_own_loop(migrate(parse_url(url)))
    return url.rpartition("/")[2]


@pytest.fixture(scope="session")
def sqlite_template(tmp_path_factory):
    path = tmp_path_factory.mktemp("template") / "rushdeck.db"
    _on_own_loop(migrate(parse_url(f"sqlite:///{path}")))
    return path


@pytest.fixture
def sqlite_url(sqlite_template, tmp_path):
    return f"sqlite:///{shutil.copy(sqlite_template, tmp_path)}"


@pytest.fixture
def postgresql_url(postgresql, postgresql_template):
    url = _on_own_loop(postgresql.create_database(postgresql_template))
    yield url
    _on_own_loop(postgresql.drop_database(url))


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request):
    """A migrated database with nothing in it."""
    return request.getfixturevalue(f"{request.param}_url")


@pytest.fixture(params=["sqlite", "postgresql"])
def blank_database_url(request, tmp_path):
    """A database that no migration has touched."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/blank.db"
    return _on_own_loop(request.getfixturevalue("postgresql").create_database())


@pytest.fixture
async def db(database_url):
    async with contextlib.aclosing(await open_database(database_url)) as database:
        yield database


@pytest.fixture
def socket_path():
    """See `on_both_socket_paths`."""
    return "own"


@pytest.fixture
async def start_server(socket_path):
    """`await start_server(url, limits=...)`; see `running_server`."""
    async with contextlib.AsyncExitStack() as stack:
        yield lambda url, **options: stack.enter_async_context(
            running_server(url, socket_path=socket_path, **options)
        )


@pytest.fixture
async def server(database_url, start_server):
    return await start_server(database_url)


@pytest.fixture
async def sqlite_server(sqlite_url, start_server):
    """For tests in which the database plays no part."""
    return await start_server(sqlite_url)


@pytest.fixture
async def start_process():
    """`await start_process(url, "--flag")`; see `ServerProcess`."""
    async with contextlib.AsyncExitStack() as stack:

        async def start(url, *arguments, **options):
            process = ServerProcess(url, *arguments, **options)
            stack.push_async_callback(process.aclose)
            return await process.start()

        yield start
