"""Real server processes on one PostgreSQL database and one broker."""

import asyncio

import pytest

from tests.support.broker import BrokerProcess
from tests.support.forked import fork_server as fork_server


@pytest.fixture
def broker():
    with BrokerProcess() as process:
        yield process


@pytest.fixture
def start_cluster(broker, fork_server):
    async def start(database_url, *arguments, count=2):
        arguments = ("--broker-url", broker.url, "--no-rate-limits", *arguments)
        return await asyncio.gather(*(fork_server(database_url, *arguments) for _ in range(count)))

    return start


@pytest.fixture
async def servers(postgresql_url, start_cluster):
    return await start_cluster(postgresql_url)
