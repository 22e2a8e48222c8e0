"""One Chromium for each module, and for each test a server and browser contexts of its own."""

import contextlib
import shutil
import subprocess

import pytest
import pytest_asyncio
from playwright.async_api import async_playwright

from tests.support.deals import stock_pool
from tests.support.proxy import Proxy
from tests.support.schemas import checking_every_frame
from tests.support.server import running_server
from tests.support.vectors import VARIANT_IDS
from tests.web.visitor import CHROMIUM_FLAGS, DESKTOP, ROOT, Visitor

# The headless shell is the same engine without a window to build, at far less cost.
CHROMIUM_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")


@pytest.fixture(scope="session")
def node():
    return shutil.which("node") or pytest.skip("Node is not on PATH")


@pytest.fixture(scope="session")
def axe(node):
    subprocess.run([ROOT / "scripts/setup-web"], check=True)


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser():
    path = next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)
    if path is None:
        pytest.skip("Chromium is not on PATH")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)
        yield browser
        await browser.close()


@pytest_asyncio.fixture(loop_scope="module")
async def cleanup():
    async with contextlib.AsyncExitStack() as stack:
        yield stack


@pytest_asyncio.fixture(loop_scope="module")
async def site(sqlite_url, cleanup):
    """A server whose clock stands still, with proven deals in stock."""
    server = await cleanup.enter_async_context(running_server(sqlite_url))
    for variant in VARIANT_IDS:
        await stock_pool(server.db, variant, copies=2)
    return server


@pytest_asyncio.fixture(loop_scope="module")
async def proxy(site, cleanup):
    return await cleanup.enter_async_context(Proxy(site.url, prefix="/solitaire"))


@pytest_asyncio.fixture(loop_scope="module")
async def visit(browser, cleanup):
    """`await visit(server, guest)` opens a browser. Any error on its console fails the test."""
    visitors = []

    async def visit(server, guest=None, device=DESKTOP, **options):
        options = {"reduced_motion": "reduce", **device, **options}
        context = await browser.new_context(**options)
        cleanup.push_async_callback(context.close)
        visitors.append(await Visitor.arrive(context, server.url, guest))
        return visitors[-1]

    with checking_every_frame():
        yield visit
    assert [complaint for visitor in visitors for complaint in visitor.complaints] == []
