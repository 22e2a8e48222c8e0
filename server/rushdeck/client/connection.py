"""A WebSocket connection to a live race, which reconnects by itself."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable

import msgspec
from websockets.asyncio.client import ClientConnection
from websockets.exceptions import ConnectionClosed, WebSocketException

from rushdeck.client.backoff import Backoff
from rushdeck.client.errors import ApiError, ClientError, Disconnected
from rushdeck.client.pending import PASSING_CODES, PendingMoves
from rushdeck.client.races import RaceRoutes
from rushdeck.client.socket import open_socket, read_message, wait_to_reconnect
from rushdeck.client.view import RaceView
from rushdeck.protocol import (
    Ack,
    ClientMessage,
    Error,
    ErrorCode,
    Hello,
    Race,
    RaceChanged,
    Rejected,
    ServerMessage,
    State,
)
from rushdeck.rules import Variant

MAX_UNREAD_MESSAGES = 10_000
RESEND_PAUSE_S = 0.5

_CANNOT_MOVE_CODES = (ErrorCode.FORBIDDEN, ErrorCode.NOT_SEATED)
"""A socket that holds no seat gets these as an `error` for each move, in place of `rejected`."""


class Connection(RaceView):
    """Reconnects and resends by itself, and follows a lobby that is merged into another.

    `Client.connect` makes one. After a permanent failure, every wait and move raises that error.
    """

    def __init__(self, routes: RaceRoutes, race_id: str, token: str | None) -> None:
        self.connected = False
        """False while connecting or reconnecting."""
        self._routes = routes
        self._race_id = race_id
        self._hello = Hello(token and token.strip())
        self._pending = PendingMoves()
        self._backoff = Backoff(routes.patience_s)
        self._unread: deque[ServerMessage] = deque(maxlen=MAX_UNREAD_MESSAGES)
        self._changed = asyncio.Event()
        self._has_output = asyncio.Event()
        self._must_send_hello = self._must_pause = self._has_state = False
        self._failure: ClientError | None = None
        self._refusal: Error | None = None
        self._task: asyncio.Task[None] | None = None

    async def open(self) -> None:
        self._task = asyncio.create_task(self._run())
        await self.wait_until(lambda: self.connected)

    async def aclose(self) -> None:
        """Close the connection. This does not resign: the seat's clock keeps running."""
        if self._task is not None:
            self._task.cancel()
            await asyncio.wait([self._task])
            if not self._task.cancelled():
                self._task.result()  # Re-raise an unexpected error, which would otherwise be lost.

    def move(self, move: str) -> asyncio.Future[Ack]:
        """Queue a move now; await the result for its `ack`, or for `MoveRejected`.

        Call it several times before awaiting, and the moves go out together.
        """
        if not isinstance(move, str):
            raise TypeError(f"A move is text, such as 'd' or 't3>f', not {type(move).__name__}.")
        if self._failure is not None:
            raise self._failure
        if self.seat is None:
            raise ApiError(ErrorCode.NOT_SEATED, "A spectator cannot move. Join, then connect.")
        answer: asyncio.Future[Ack] = asyncio.get_running_loop().create_future()
        self._pending.add(self.n, move.encode(errors="replace").decode(), answer)
        self._has_output.set()
        return answer

    async def rules(self) -> Variant:
        """The rules of this race's game. See `Client.rules`."""
        return await self._routes.rules(self.race.variant)

    async def ready(self) -> None:
        # Over HTTP, because an error on the socket does not say which message it answers.
        await self._routes.ready(self._race_id)

    async def resign(self) -> None:
        """End this seat's game, once the moves already queued have their answers."""
        await self.wait_until(lambda: not self._pending)
        self.apply(RaceChanged(await self._routes.resign(self._race_id)))
        self._notify()

    async def wait_until(self, holds: Callable[[], object]) -> None:
        """Wait until `holds()` is true. It is checked after each message, connect or disconnect."""
        while not holds():
            if self._failure is not None:
                raise self._failure
            await self._changed.wait()

    async def wait_for_start(self) -> None:
        def has_begun() -> bool:
            return self.race.status != "waiting" if self.seat is None else self.board is not None

        await self.wait_until(lambda: self.connected and (has_begun() or self._is_over()))
        self._check_not_cancelled()

    async def wait_for_finish(self) -> Race:
        """Wait for the race to finish, and return it with its final ranks."""
        await self.wait_until(self._is_over)
        self._check_not_cancelled()
        return self.race

    async def __aiter__(self) -> AsyncIterator[ServerMessage]:
        """Each message from the first `state` to the race's end, for one reader.

        A reader that falls over MAX_UNREAD_MESSAGES behind misses the oldest.
        """
        while True:
            await self.wait_until(lambda: self._unread or self._is_over())
            if not self._unread:
                return
            yield self._unread.popleft()

    def _is_over(self) -> bool:
        return self.race.status in ("finished", "cancelled") and self.race.moved_to is None

    def _check_not_cancelled(self) -> None:
        if self.race.status == "cancelled":
            raise ApiError(ErrorCode.RACE_CANCELLED, ErrorCode.RACE_CANCELLED.meaning)

    def _notify(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()

    async def _run(self) -> None:
        failure: ClientError = Disconnected("The connection was closed.")
        try:
            while True:
                try:
                    await self._run_socket()
                except (OSError, WebSocketException) as error:
                    await self._wait_to_reconnect(error)
        except ClientError as error:
            failure = error
        finally:
            self._failure = failure
            self._pending.fail(failure)
            self._notify()

    async def _wait_to_reconnect(self, error: Exception) -> None:
        refusal, self._refusal = self._refusal, None
        await wait_to_reconnect(self._routes, self._backoff, error, refusal, was_up=self._has_state)

    async def _run_socket(self) -> None:
        """Open a socket and read it until it fails. Returns only if the lobby is merged."""
        routes = self._routes
        async with open_socket(routes.address, self._race_id, routes.timeout_s) as socket:
            self._pending.start_over()
            self._must_send_hello = True
            self._has_output.set()
            writer = asyncio.create_task(self._write(socket))
            try:
                async with asyncio.timeout(routes.timeout_s):
                    while not self.connected:
                        self._receive(await socket.recv())
                while self.race.moved_to is None:
                    self._receive(await socket.recv())
                self._race_id = self.race.moved_to
            finally:
                writer.cancel()
                self.connected = False
                self._notify()

    async def _write(self, socket: ClientConnection) -> None:
        while await self._has_output.wait():
            self._has_output.clear()
            if self._must_pause:
                self._must_pause = False
                await asyncio.sleep(RESEND_PAUSE_S)
            messages: list[ClientMessage] = [self._hello] if self._must_send_hello else []
            self._must_send_hello = False
            if self.connected:
                messages += self._pending.take_unsent()
            try:
                for message in messages:
                    await socket.send(msgspec.json.encode(message), text=True)
            except ConnectionClosed:
                return  # The reader gets the same error, and handles it.

    def _receive(self, frame: str | bytes) -> None:
        message = read_message(frame)
        if message is None:
            return
        self._refusal = message if isinstance(message, Error) else None
        if isinstance(message, State):
            self.connected = self._has_state = True
            self._backoff.reset()
        elif not self.connected:
            return
        self.apply(message)
        if isinstance(message, Error) and message.code in _CANNOT_MOVE_CODES:
            self._pending.fail(ApiError(message.code, message.message))
        stopped_by = self._pending.settle(message) if isinstance(message, Ack | Rejected) else None
        if stopped_by in PASSING_CODES:
            self._must_pause = True
        elif stopped_by == ErrorCode.OUT_OF_SEQUENCE:
            # Another client moved this seat. A `hello` resynchronises the sequence number.
            self._must_send_hello = True
        if self._pending or self._must_send_hello:
            self._has_output.set()
        self._unread.append(message)
        self._notify()
