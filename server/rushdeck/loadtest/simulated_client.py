"""One simulated player or spectator, with its socket."""

import asyncio
from abc import ABC, abstractmethod
from array import array
from collections.abc import Sequence
from time import perf_counter
from typing import Self

from rushdeck.client.errors import ClientError, Disconnected
from rushdeck.loadtest.metrics import Metrics
from rushdeck.loadtest.websocket import WebSocket


class SimulatedClient(ABC):
    """Times moves. A subclass speaks one server's protocol, and reports what it receives."""

    def __init__(
        self,
        metrics: Metrics,
        players: Sequence["SimulatedClient"],
        url: str,
        line: Sequence[str] = (),
    ) -> None:
        self.metrics, self.players, self.url, self.line = metrics, players, url, line
        self.socket: WebSocket | None = None
        self.due_at = array("d")
        """When each move sent so far was due, on `perf_counter`."""
        self.eager_until = 0
        """Up to this move number, each ack triggers the next move at once."""
        self._admitted: asyncio.Future[ClientError | None] | None = None

    @abstractmethod
    def greet(self, socket: WebSocket) -> None:
        """Send the protocol's opening message."""

    @abstractmethod
    def send_move(self, socket: WebSocket, n: int, move: str) -> None: ...

    @abstractmethod
    def read(self, message: bytes) -> None: ...

    def spectator(self) -> Self:
        """A new client of the same race, with no seat."""
        return type(self)(self.metrics, self.players, self.url)

    async def connect(self) -> None:
        """Open the socket, and wait until the server has admitted this client."""
        self._admitted = asyncio.get_running_loop().create_future()
        self.socket = WebSocket(self.url, self.read, self._closed)
        try:
            self.greet(await self.socket.open())
        except BaseException:
            self.socket = None
            raise
        if failure := await self._admitted:
            raise failure

    def disconnect(self) -> None:
        if self.socket:
            self.socket.close()
            self.socket = None

    def move(self, due_at: float) -> None:
        self.due_at.append(due_at)
        self.metrics.sent += 1
        if self.socket:
            n = len(self.due_at)
            self.send_move(self.socket, n, self.line[n - 1])

    def admitted(self, failure: ClientError | None = None) -> None:
        if self._admitted and not self._admitted.done():
            self._admitted.set_result(failure)

    def acked(self, n: int) -> None:
        now, metrics, due_at = perf_counter(), self.metrics, self.due_at[n - 1]
        metrics.acked += 1
        if due_at >= metrics.steady_from:
            metrics.ack.add(now - due_at)
        if n < self.eager_until:
            self.move(now)

    def rejected(self, code: str) -> None:
        self.metrics.rejected += 1
        self.metrics.errors[code] += 1

    def saw_move(self, seat: int, n: int) -> None:
        """Record the arrival of another seat's move."""
        metrics, due_at = self.metrics, self.players[seat].due_at[n - 1]
        metrics.events_received += 1
        if due_at >= metrics.steady_from:
            metrics.rival.add(perf_counter() - due_at)

    def _closed(self, code: int) -> None:
        self.socket = None
        self.metrics.errors[f"closed_{code}"] += 1
        self.admitted(Disconnected(f"The server closed a socket with code {code}."))
