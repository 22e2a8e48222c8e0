"""Reading replays from a file as people and their tools save it.

A file holds one replay, several one after another, or an array of them, with any white space, in
UTF-8, UTF-16, UTF-32 or Windows-1252. Memory use follows the largest replay, not the whole file.
"""

import codecs
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain

import chardet
import msgspec

from rushdeck.protocol import MAX_EVENTS, ErrorBody, Replay

MAX_REPLAY_BYTES = 128 * 2**20
"""As UTF-8. The longest race there can be takes about half of this when indented."""
MAX_DEPTH = 16
MAX_STRING_LENGTH = 64 * 2**10
MAX_OBJECTS = 100 * (MAX_EVENTS + 100)
"""Counted as opening brackets, so this leaves room for those in players' names."""

_SPACE = r"[ \t\r\n,\x1a\ufeff]*"
_GAP = re.compile(rf"{_SPACE}(\[?){_SPACE}(\]?){_SPACE}")
_PACKED = {b"\x1f\x8b": "gzip", b"PK\x03\x04": "zip"}
_ENCODINGS = ("ascii", "utf-8", "cp1252")
_TOO_DEEP = f"The file is nested over {MAX_DEPTH} deep. No replay is."
# Only finds where a replay ends. Dropping keys and integers saves memory.
_SCANNER = json.JSONDecoder(object_pairs_hook=lambda pairs: [v for _, v in pairs], parse_int=bool)
_DECODER = msgspec.json.Decoder(Replay, strict=False)  # Some tools save every number as 1.0.


class UnreadableReplay(ValueError):
    """The file is not a replay, as against a replay that is false."""


def read_replays(chunks: Iterable[bytes]) -> Iterator[Replay]:
    pieces = _as_text(iter(chunks))
    text, count, in_array = "", 0, False
    # An unfinished replay is scanned again from its start. Doubling the text keeps that linear.
    while more := _take(pieces, min(len(text), MAX_REPLAY_BYTES - len(text))):
        text, at = text + more, 0
        while (gap := _GAP.match(text, at)) and (end := _find_end(text, gap.end(), count)):
            in_array = _is_in_array(gap, count, in_array)
            count, at = count + 1, end
            yield _decode(_checked_bytes(text[gap.end() : end]), count)
        text = text[at:]
        _checked_bytes(text)  # Or an endless replay would fill the memory.
    if "{" in text or ((gap := _GAP.match(text)) and _is_in_array(gap, count, in_array)):
        raise UnreadableReplay("The file is cut off: it ends in the middle of a replay.")
    if not count:
        raise UnreadableReplay("The file holds no replay: it is empty.")


def _is_in_array(gap: re.Match[str], count: int, was_in_array: bool) -> bool:
    """Whether an array is open after this gap. Only the file as a whole may be one."""
    opens, closes = bool(gap[1]), bool(gap[2])
    if (opens and count) or (closes and not (opens or was_in_array)):
        raise UnreadableReplay(f"The file has a stray bracket after {count} replays.")
    return (opens or was_in_array) and not closes


def _as_text(chunks: Iterator[bytes]) -> Iterator[str]:
    """Bytes that are not UTF-8 are kept as surrogates, for `_decode`."""
    head = b""
    while len(head) < 4 and (chunk := next(chunks, None)) is not None:
        head += chunk
    for magic, packer in _PACKED.items():
        if head.startswith(magic):
            raise UnreadableReplay(f"The file is packed with {packer}. Unpack it first.")
    encoding = json.detect_encoding(head)
    try:
        yield from codecs.iterdecode(chain([head], chunks), encoding, "surrogateescape")
    except UnicodeError as error:
        raise UnreadableReplay(f"The file's {encoding.upper()} is cut off or damaged.") from error


def _take(pieces: Iterator[str], length: int) -> str:
    """At least `length` more characters, unless the file ends or has too many objects first."""
    taken, objects = [], 0
    for piece in pieces:
        taken.append(piece)
        length -= len(piece)
        objects += piece.count("{") + piece.count("[")
        if length <= 0 or objects > MAX_OBJECTS:
            break
    return "".join(taken)


def _find_end(text: str, start: int, count: int) -> int:
    """Where the replay at `start` ends, or 0 if more text is needed."""
    if (found := text[start : start + 24]) and not found.startswith("{"):
        where = f"after replay {count}" if count else "at the start"
        raise UnreadableReplay(f"A replay is a JSON object, but the file has {found!r} {where}.")
    try:
        outline, end = _SCANNER.raw_decode(text, start)
    except RecursionError as error:
        raise UnreadableReplay(_TOO_DEEP) from error
    except json.JSONDecodeError as error:
        if not error.msg.startswith("Unterminated string"):
            return text.find("}", error.pos) + 1  # If found, `_decode` reports the error.
        outline, end = [text[error.pos :]], 0
    _check_depth_and_strings(outline)
    return end


def _check_depth_and_strings(values: list[object], depth: int = 1) -> None:
    if depth > MAX_DEPTH:
        raise UnreadableReplay(_TOO_DEEP)
    for value in values:
        if isinstance(value, list):
            _check_depth_and_strings(value, depth + 1)
        elif isinstance(value, str) and len(value) > MAX_STRING_LENGTH:
            raise UnreadableReplay("The file has a string far longer than any in a replay.")


def _checked_bytes(text: str) -> bytes:
    document = text.encode(errors="surrogateescape")
    if len(document) > MAX_REPLAY_BYTES:
        raise UnreadableReplay(f"A replay is at most {MAX_REPLAY_BYTES // 2**20} MiB.")
    if document.count(b"{") + document.count(b"[") > MAX_OBJECTS:
        raise UnreadableReplay("The file has more parts than the longest race has events.")
    return document


def _decode(document: bytes, number: int) -> Replay:
    detected = chardet.detect(document, max_bytes=len(document), include_encodings=_ENCODINGS)
    text = document.decode(detected["encoding"] or "utf-8", errors="replace")
    which = f"Replay {number} of the file" if number > 1 else "The file"
    try:
        return _DECODER.decode(text)
    except msgspec.ValidationError as error:
        raise UnreadableReplay(_refusal(text) or f"{which} is not a replay: {error}.") from error
    except msgspec.DecodeError as error:
        raise UnreadableReplay(f"{which} is not valid JSON: {error}.") from error


def _refusal(text: str) -> str | None:
    """Two things that people save by mistake: their own data, and the server saying no."""
    if re.match(r'\{\s*"type":\s*"account"', text):
        return "This is an account's own data. Its games are at /api/v1/players/{id}/export."
    try:
        error = msgspec.json.decode(text, type=ErrorBody).error
    except msgspec.DecodeError:
        return None
    return f"The file holds no replay, but the server's refusal: {error.message[:200]}"
