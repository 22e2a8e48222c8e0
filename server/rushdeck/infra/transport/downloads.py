"""Streamed downloads. One that fails midway breaks its connection, so it never looks whole."""

import contextlib
from collections.abc import AsyncIterator, Sequence
from typing import Generic, TypeVar

import msgspec
from starlette.responses import StreamingResponse
from starlette.types import Send

from rushdeck.protocol import (
    ErrorBody,
    ErrorDetail,
    Refusal,
)

NDJSON = "application/x-ndjson"
CSV = "text/csv"

T = TypeVar("T")

_encode_lines = msgspec.json.Encoder().encode_lines


class Lines(StreamingResponse, Generic[T]):
    """One `T` a line. The next batch is fetched only when the client has taken the last."""

    def __init__(self, batches: AsyncIterator[Sequence[T]], file_name: str) -> None:
        super().__init__(
            (_encode_lines(batch) async for batch in batches),
            headers=_saving_as(file_name),
            media_type=NDJSON,
        )

    async def stream_response(self, send: Send) -> None:
        try:
            await super().stream_response(send)
        except Refusal as refusal:
            # The status has been sent, so the error goes in the last line.
            line = _encode_lines([ErrorBody(ErrorDetail(refusal.code, refusal.message))])
            await send({"type": "http.response.body", "body": line, "more_body": True})


class Csv(StreamingResponse):
    def __init__(self, pieces: AsyncIterator[str], file_name: str) -> None:
        super().__init__(pieces, headers=_saving_as(file_name), media_type=CSV)

    async def stream_response(self, send: Send) -> None:
        with contextlib.suppress(Refusal):
            await super().stream_response(send)


def _saving_as(file_name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{file_name}"'}
