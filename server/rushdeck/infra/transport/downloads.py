"""Streamed answers. One that fails midway breaks its connection, so it never looks whole."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import AbstractAsyncContextManager
from typing import Generic, TypeVar

from starlette.datastructures import Headers
from starlette.responses import StreamingResponse
from starlette.types import Message, Receive, Scope, Send

from rushdeck.infra.transport.responses import error_body, refusal_response
from rushdeck.protocol import Refusal

NDJSON = "application/x-ndjson"
CSV = "text/csv"
TEXT = "text/plain"
STALLED_READER_S = 60

T = TypeVar("T")


class _Stalled(Exception):
    """The client has stopped reading."""


class Download(StreamingResponse):
    """The next piece is made only when the client has taken the last."""

    slot: Callable[[], AbstractAsyncContextManager[None]] = contextlib.nullcontext
    """Held while sending, which bounds the memory of all downloads together."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["method"] == "HEAD":
            self.body_iterator = _nothing()

        async def send_in_time(message: Message) -> None:
            """Our own server drops a stalled reader, but under others it would keep its slot."""
            try:
                async with asyncio.timeout(STALLED_READER_S):
                    await send(message)
            except TimeoutError:
                raise _Stalled from None

        try:
            async with self.slot():
                await super().__call__(scope, receive, send_in_time)
        except Refusal as refusal:
            await refusal_response(refusal)(scope, receive, send)
        except _Stalled:
            return  # The server closes a connection whose answer is left unfinished.

    async def stream_response(self, send: Send) -> None:
        try:
            await super().stream_response(send)
        except Refusal as refusal:
            if words := self.last_words(refusal):
                await send({"type": "http.response.body", "body": words, "more_body": True})

    def last_words(self, refusal: Refusal) -> bytes:
        """What to send after a failure, when the status has already gone."""
        return b""


class Lines(Download, Generic[T]):
    """One encoded `T` a line. A piece may end inside a line."""

    def __init__(self, pieces: AsyncIterator[bytes], file_name: str) -> None:
        super().__init__(self._tracked(pieces), headers=_saving_as(file_name), media_type=NDJSON)
        self._is_inside_line = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        accepted = Headers(scope=scope).get("Accept", "")
        if TEXT in accepted and NDJSON not in accepted and "*/*" not in accepted:
            self.headers["Content-Type"] = f"{TEXT}; charset=utf-8"
        await super().__call__(scope, receive, send)

    def last_words(self, refusal: Refusal) -> bytes:
        return b"\n" * self._is_inside_line + error_body(refusal) + b"\n"

    async def _tracked(self, pieces: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
        async for piece in pieces:
            self._is_inside_line = not piece.endswith(b"\n")
            yield piece


class Csv(Download):
    def __init__(self, pieces: AsyncIterator[str], file_name: str) -> None:
        super().__init__(pieces, headers=_saving_as(file_name), media_type=CSV)


def _saving_as(file_name: str) -> Mapping[str, str]:
    return {"Content-Disposition": f'attachment; filename="{file_name}"'}


async def _nothing() -> AsyncIterator[bytes]:
    yield b""
