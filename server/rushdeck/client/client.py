"""`Client`, the entry point: every HTTP route, and live connections to races."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import asynccontextmanager
from typing import Self

from rushdeck.client.boards import BoardRoutes
from rushdeck.client.clubs import ClubRoutes
from rushdeck.client.connection import Connection
from rushdeck.client.inbox import InboxStream
from rushdeck.client.moderation.console import ModeratorRoutes
from rushdeck.client.moderation.reports import ReportRoutes
from rushdeck.client.organising import OrganiserRoutes
from rushdeck.client.players import PlayerRoutes
from rushdeck.client.races import RaceRoutes
from rushdeck.client.tournaments import TournamentRoutes
from rushdeck.protocol import Inbox


class Client(
    RaceRoutes,
    PlayerRoutes,
    BoardRoutes,
    ClubRoutes,
    TournamentRoutes,
    OrganiserRoutes,
    ReportRoutes,
    ModeratorRoutes,
):
    """A client of one server, as one player or anonymous. The address may have a path prefix.

    `timeout_s` bounds each wait for the network. `patience_s` bounds how long a request or a
    connection keeps trying through an outage or a rate limit; 0 makes it fail at once.
    """

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    @asynccontextmanager
    async def connect(self, race_id: str, *, watch: bool = False) -> AsyncIterator[Connection]:
        """Follow a race live, in the caller's seat if they have joined it.

        With `watch`, always connect as a spectator, which does not take over the seat's socket.
        """
        connection = Connection(self, race_id, None if watch else self.token)
        try:
            await connection.open()
            yield connection
        finally:
            await connection.aclose()

    def follow_inbox(self) -> AsyncGenerator[Inbox, None]:
        """The caller's inbox, and again whenever it changes. They are online until it is closed.

        It reconnects by itself. A reader that is slow gets only the newest.
        """
        return InboxStream(self).inboxes()
