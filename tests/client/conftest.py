import contextlib

import pytest

from rushdeck.client import Client
from tests.support.schemas import checking_every_frame


@pytest.fixture(autouse=True)
def frames():
    with checking_every_frame() as passed:
        yield passed


@pytest.fixture
async def player():
    """`await player(url, "Ada")` is a client that has signed up."""
    async with contextlib.AsyncExitStack() as stack:

        async def sign_up(url, name, **options):
            client = await stack.enter_async_context(Client(url, **options))
            await client.sign_up(name)
            return client

        yield sign_up
