"""One socket of the crowd: a player or a spectator."""

import asyncio
from abc import ABC, abstractmethod
from array import array
from collections.abc import Sequence
from time import perf_counter
from typing import Self

from rushdeck.client.errors import ClientError, Disconnected
from rushdeck.loadtest.metrics import Tally
from rushdeck.loadtest.websocket import Wire


class Member(ABC):
    """Keeps the times. A subclass speaks some server's protocol, and reports what it hears."""

    def __init__(
        self, tally: Tally, players: Sequence["Member"], url: str, line: Sequence[str] = ()
    ) -> None:
        self.tally, self.players, self.url, self.line = tally, players, url, line
        self.wire: Wire | None = None
        self.due_at = array("d")
        """When each move sent so far was due, on `perf_counter`."""
        self.eager_until = 0
        """Up to this number, an ack brings the next move at once."""
        self._admitted: asyncio.Future[ClientError | None] | None = None

    @abstractmethod
    def greet(self, wire: Wire) -> None:
        """Say what leads the server to admit us."""

    @abstractmethod
    def send_move(self, wire: Wire, n: int, move: str) -> None: ...

    @abstractmethod
    def read(self, message: bytes) -> None: ...

    def spectator(self) -> Self:
        """A member at the same address who has no seat."""
        return type(self)(self.tally, self.players, self.url)

    async def connect(self) -> None:
        """Return once the server has admitted us."""
        self._admitted = asyncio.get_running_loop().create_future()
        self.wire = Wire(self.url, self.read, self._closed)
        try:
            self.greet(await self.wire.open())
        except BaseException:
            self.wire = None
            raise
        if failure := await self._admitted:
            raise failure

    def disconnect(self) -> None:
        if self.wire:
            self.wire.close()
            self.wire = None

    def move(self, due_at: float) -> None:
        self.due_at.append(due_at)
        self.tally.sent += 1
        if self.wire:
            n = len(self.due_at)
            self.send_move(self.wire, n, self.line[n - 1])

    def admitted(self, failure: ClientError | None = None) -> None:
        if self._admitted and not self._admitted.done():
            self._admitted.set_result(failure)

    def acked(self, n: int) -> None:
        now, tally, due_at = perf_counter(), self.tally, self.due_at[n - 1]
        tally.acked += 1
        if due_at >= tally.steady_from:
            tally.ack.add(now - due_at)
        if n < self.eager_until:
            self.move(now)

    def rejected(self, code: str) -> None:
        self.tally.rejected += 1
        self.tally.errors[code] += 1

    def heard(self, seat: int, n: int) -> None:
        """News of another's move."""
        tally, due_at = self.tally, self.players[seat].due_at[n - 1]
        tally.heard += 1
        if due_at >= tally.steady_from:
            tally.rival.add(perf_counter() - due_at)

    def _closed(self, code: int) -> None:
        self.wire = None
        self.tally.errors[f"closed_{code}"] += 1
        self.admitted(Disconnected(f"The server closed a socket with code {code}."))
