"""A cursor is the sort key of a page's last row, wrapped so that clients treat it as opaque."""

from base64 import b64decode, urlsafe_b64encode
from typing import Annotated, TypeAlias, TypeVar

import msgspec

from rushdeck.protocol import ErrorCode, Refusal

# A cursor comes back from outside, so its parts are held to what both databases can compare.
Int32: TypeAlias = Annotated[int, msgspec.Meta(ge=-(2**31), le=2**31 - 1)]
Int64: TypeAlias = Annotated[int, msgspec.Meta(ge=-(2**62), le=2**62)]
Word: TypeAlias = Annotated[str, msgspec.Meta(pattern=r"\A[A-Za-z0-9-]{1,64}\Z")]

_MAX_LENGTH = 256
Key = TypeVar("Key")


def encode_cursor(*key: int | str) -> str:
    return urlsafe_b64encode(msgspec.json.encode(key)).decode().rstrip("=")


def decode_cursor(cursor: str, shape: type[Key]) -> Key:
    """`shape` is a tuple of the types above, such as `tuple[Int64, Word]`."""
    try:
        if len(cursor) > _MAX_LENGTH:
            raise ValueError("too long")
        padded = cursor + "=" * (-len(cursor) % 4)
        return msgspec.json.decode(b64decode(padded, b"-_", validate=True), type=shape)
    except (ValueError, msgspec.DecodeError):
        raise Refusal(
            ErrorCode.BAD_CURSOR, "That cursor is not the `next` of a page of this list."
        ) from None
