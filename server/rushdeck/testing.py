"""A real, throw-away server for the tests of a bot or a client."""

import asyncio
import contextlib
import socket
import tempfile
import threading
from collections.abc import AsyncIterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from pathlib import Path
from typing import Any, Self

from rushdeck.app.asgi import create_server
from rushdeck.app.settings import read_settings
from rushdeck.app.startup import open_services
from rushdeck.client import Client, Connection
from rushdeck.infra.transport.uvicorn.server import HttpSettings
from rushdeck.rules import check_seed

__all__ = ["Server", "practice_game"]


class Server:
    """A server on a free port of this machine, for the length of a `with` or `async with` block.

    It runs in a thread, on a temporary database, with no rate limits, and ignores the environment.
    With `seed`, every race that names no deal gets that seed's. `settings` are as `create_app`'s.
    """

    def __init__(self, *, seed: str | None = None, **settings: object) -> None:
        if seed is not None:
            if not isinstance(seed, str):
                raise TypeError(f"A seed is text, such as {str(seed)!r}.")
            check_seed(seed)
            if settings.get("pool_size"):
                raise ValueError("Give only one of seed and pool_size: pooled deals are random.")
        self._seed = seed
        self._settings = {"pool_size": 0, "no_rate_limits": True, **settings}
        self._url: str | None = None

    @property
    def url(self) -> str:
        """Its address, from the start of the block."""
        if self._url is None:
            raise RuntimeError("The server has not started. Use it as `with Server() as server:`.")
        return self._url

    def __enter__(self) -> Self:
        self._ended: Future[None] = Future()
        listening: Future[str] = Future()
        # A daemon, so that a test which is interrupted still lets Python exit.
        threading.Thread(target=self._run, args=[listening], name="rushdeck", daemon=True).start()
        futures: list[Future[Any]] = [listening, self._ended]
        wait(futures, return_when=FIRST_COMPLETED)
        if self._ended.done():
            self._ended.result()
        self._url = listening.result()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()
        self._ended.result()

    async def __aenter__(self) -> Self:
        return await asyncio.to_thread(self.__enter__)

    async def __aexit__(self, *_: object) -> None:
        await asyncio.to_thread(self.__exit__)

    def _run(self, listening: Future[str]) -> None:
        try:
            with tempfile.TemporaryDirectory(prefix="rushdeck-test-") as folder:
                asyncio.run(self._serve(Path(folder), listening))
        except Exception as error:  # noqa: BLE001 - raised in the test's own thread
            self._ended.set_exception(error)
        else:
            self._ended.set_result(None)

    async def _serve(self, folder: Path, listening: Future[str]) -> None:
        given = {"database_url": f"sqlite:///{folder / 'rushdeck.db'}", **self._settings}
        settings = read_settings(given, environment={})
        async with (
            open_services(settings, self._stop, chosen_seed=self._seed) as services,
            services.running(),
        ):
            self._server = create_server(services, HttpSettings(settings.origins))
            with socket.create_server(("127.0.0.1", 0)) as listener:
                listening.set_result(f"http://127.0.0.1:{listener.getsockname()[1]}")
                await self._server.serve([listener])

    def _stop(self) -> None:
        self._server.should_exit = True


@contextlib.asynccontextmanager
async def practice_game(variant: str, *, seed: str | None = None) -> AsyncIterator[Connection]:
    """A game for one that has just started, on a `Server` of its own."""
    async with Server(seed=seed) as server, Client(server.url) as client:
        await client.sign_up("Test bot", bot=True)
        race = await client.create_race(variant, seats=1, countdown_s=0)
        async with client.connect(race.id) as game:
            await game.ready()
            await game.wait_for_start()
            yield game
