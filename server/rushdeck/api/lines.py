"""A streamed download in NDJSON."""

from collections.abc import AsyncIterator, Sequence
from typing import Generic, TypeVar

import msgspec
from starlette.responses import StreamingResponse
from starlette.types import Send

from rushdeck.protocol import ErrorBody, ErrorDetail, Refusal

NDJSON = "application/x-ndjson"

T = TypeVar("T")

_encode_lines = msgspec.json.Encoder().encode_lines


class Lines(StreamingResponse, Generic[T]):
    """One `T` a line. The next batch is fetched only when the client has taken the last."""

    def __init__(self, batches: AsyncIterator[Sequence[T]], file_name: str) -> None:
        super().__init__(
            (_encode_lines(batch) async for batch in batches),
            headers={"Content-Disposition": f'attachment; filename="{file_name}"'},
            media_type=NDJSON,
        )

    async def stream_response(self, send: Send) -> None:
        try:
            await super().stream_response(send)
        except Refusal as refusal:
            # The status has gone. So that a part never passes for the whole, the last line is
            # the error, and the response is left unfinished, which breaks the connection.
            line = _encode_lines([ErrorBody(ErrorDetail(refusal.code, refusal.message))])
            await send({"type": "http.response.body", "body": line, "more_body": True})
