"""JSON that is too large to build at once: a small template, and its holes filled one by one."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import msgspec

T = TypeVar("T")

HOLE: Any = msgspec.Raw(b"\0")
"""Stands for any value. JSON escapes a NUL in text, so nothing else encodes to this."""
MIN_PIECE_BYTES = 2**16

encode = msgspec.json.Encoder().encode


@dataclass(frozen=True)
class JsonStream(Generic[T]):
    """An encoded `T`. No work is done until `pieces` is read."""

    pieces: AsyncIterator[bytes]
    is_long: bool
    """Whether it must be sent piece by piece. Otherwise it is small enough to join."""
    identity: bytes = b""
    """Bytes that differ whenever the content does, for an ETag."""

    async def join(self) -> bytes:
        return b"".join([piece async for piece in self.pieces])


async def fill(template: bytes, values: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    """`values` has one encoded value for each `HOLE` in the template."""
    piece, *following = template.split(b"\0")
    for after in following:
        piece += await anext(values) + after
        if len(piece) >= MIN_PIECE_BYTES:
            yield piece
            piece = b""
    if piece:
        yield piece


async def fill_list(template: bytes, items: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    """Fill the template's one `HOLE` with a list. An item may be several, joined by commas."""
    before, after = template.split(b"\0")
    yield before + b"["
    comma = b""
    async for item in items:
        yield comma + item
        comma = b","
    yield b"]" + after
