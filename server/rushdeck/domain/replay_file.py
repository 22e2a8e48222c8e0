"""Reading replays from a file as people and their tools save it.

A file holds one replay, several one after another, or an array of them, with any white space, in
UTF-8, UTF-16, UTF-32 or Windows-1252. Only one replay is held in memory at a time.
"""

import codecs
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain

import msgspec

from rushdeck.protocol import MAX_EVENTS, ErrorBody, Replay

MAX_REPLAY_BYTES = 128 * 2**20
"""As UTF-8. The longest race there can be takes about half of this when indented."""
MAX_DEPTH = 16
MAX_TEXT_BYTES = 64 * 2**10
MAX_OBJECTS = 100 * (MAX_EVENTS + 10)

# All up to the next bracket that is outside a string, or up to a string that has no end yet.
_TO_NEXT_BRACKET = re.compile(rb'(?:[^"{}\[\]]++|"(?:[^"\\]++|\\.)*+")*+', re.DOTALL)
_BETWEEN_REPLAYS = re.compile(rb"(?:[ \t\r\n,\x1a]++|\xef\xbb\xbf)*+")
_PACKED = {b"\x1f\x8b": "gzip", b"PK\x03\x04": "zip"}
_DECODER = msgspec.json.Decoder(Replay, strict=False)  # Some tools save every number as 1.0.


class UnreadableReplay(ValueError):
    """The file is not a replay, as against a replay that is false."""


def read_replays(chunks: Iterable[bytes]) -> Iterator[Replay]:
    splitter = _Splitter()
    for chunk in _as_utf8(iter(chunks)):
        for document in splitter.feed(chunk):
            yield _decode(document, splitter.count)
    splitter.finish()


def _as_utf8(chunks: Iterator[bytes]) -> Iterator[bytes]:
    head = b""
    for chunk in chunks:
        head += chunk
        if len(head) >= 4:
            break
    for magic, packer in _PACKED.items():
        if head.startswith(magic):
            raise UnreadableReplay(f"The file is packed with {packer}. Unpack it first.")
    encoding = json.detect_encoding(head)
    if encoding.startswith("utf-8"):
        yield from chain([head.removeprefix(codecs.BOM_UTF8)], chunks)
        return
    try:
        for text in codecs.iterdecode(chain([head], chunks), encoding):
            yield text.encode()
    except UnicodeError as error:
        raise UnreadableReplay(
            f"The file begins as {encoding.upper()} text, but is cut off or damaged."
        ) from error


class _Splitter:
    """Finds where each replay ends, and refuses what is too deep or large before it is parsed."""

    def __init__(self) -> None:
        self.count = 0
        self._buffer = bytearray()
        self._scanned = self._skipped = self._depth = self._objects = 0
        self._in_array = False

    def feed(self, chunk: bytes) -> Iterator[bytes]:
        buffer = self._buffer
        buffer += chunk
        while (self._depth or self._find_start()) and self._find_end():
            self.count += 1
            document = bytes(buffer[: self._scanned])
            del buffer[: self._scanned]
            self._scanned = self._skipped = self._objects = 0
            yield document
        if self._skipped + len(buffer) > MAX_REPLAY_BYTES:
            raise UnreadableReplay(f"A replay is at most {MAX_REPLAY_BYTES // 2**20} MiB.")
        if len(buffer) - self._scanned > MAX_TEXT_BYTES:
            raise UnreadableReplay("The file has a string far longer than any in a replay.")

    def finish(self) -> None:
        if self._buffer or self._in_array:
            raise UnreadableReplay("The file is cut off: it ends in the middle of a replay.")
        if not self.count:
            raise UnreadableReplay("The file holds no replay: it is empty.")

    def _find_start(self) -> bool:
        buffer = self._buffer
        while True:
            gap = _match_end(_BETWEEN_REPLAYS, buffer, 0)
            self._skipped += gap
            del buffer[:gap]
            # What is left may be the first part of the byte order mark of a file joined on.
            if codecs.BOM_UTF8.startswith(buffer):
                return False
            if buffer.startswith(b"{"):
                return True
            if buffer.startswith(b"[") and not self._in_array and not self.count:
                self._in_array = True
            elif buffer.startswith(b"]") and self._in_array:
                self._in_array = False
            else:
                found = buffer[:24].decode(errors="replace")
                where = f"after replay {self.count}" if self.count else "at the start"
                raise UnreadableReplay(
                    f"A replay is a JSON object, but the file has {found!r} {where}."
                )
            del buffer[:1]

    def _find_end(self) -> bool:
        buffer = self._buffer
        while True:
            self._scanned = at = _match_end(_TO_NEXT_BRACKET, buffer, self._scanned)
            if at == len(buffer) or buffer[at] in b'"':
                return False
            self._scanned += 1
            if buffer[at] in b"]}":
                self._depth -= 1
                if not self._depth:
                    return True
                continue
            self._depth += 1
            self._objects += 1
            if self._depth > MAX_DEPTH:
                raise UnreadableReplay(f"The file is nested over {MAX_DEPTH} deep. No replay is.")
            if self._objects > MAX_OBJECTS:
                raise UnreadableReplay("The file has more parts than the longest race has events.")


def _match_end(pattern: re.Pattern[bytes], buffer: bytearray, start: int) -> int:
    match = pattern.match(buffer, start)
    return match.end() if match else start


def _decode(document: bytes, number: int) -> Replay:
    try:
        text = document.decode()
    except UnicodeDecodeError:
        # Windows PowerShell's Set-Content. A wrong guess can spoil a seed, but never fit one.
        text = document.decode("cp1252", errors="replace")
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
