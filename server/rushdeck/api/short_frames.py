"""A short cut past the general WebSocket parser, for the frames that moves come in."""

try:
    from websockets.speedups import apply_mask
except ImportError:
    from websockets.utils import apply_mask

_WHOLE_TEXT, _PING, _PONG, _MASKED = 0x81, 0x89, 0x8A, 0x80
_LONGEST = 125
_HEADER = 6
"""Bytes before a client's payload, mask included, if it is no longer than `_LONGEST`."""


def split_short_texts(data: bytes, max_size: int) -> tuple[list[bytes], bytes]:
    """The whole, short text messages with which `data` begins, and what follows them."""
    texts = []
    while (end := _end_of_short_frame(data)) and data[0] == _WHOLE_TEXT:
        if end - _HEADER > max_size:
            break
        texts.append(apply_mask(data[_HEADER:end], data[2:_HEADER]))
        data = data[end:]
    return texts, data


def is_ping_or_pong(data: bytes) -> bool:
    return _end_of_short_frame(data) == len(data) and data[0] in (_PING, _PONG)


def _end_of_short_frame(data: bytes) -> int | None:
    if len(data) < _HEADER or not _MASKED <= data[1] <= _MASKED + _LONGEST:
        return None
    end = _HEADER + data[1] - _MASKED
    return end if end <= len(data) else None
