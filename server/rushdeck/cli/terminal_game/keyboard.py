"""Lines from standard input, without blocking the event loop."""

import asyncio
import codecs
import os
import re
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress

MAX_LINE_LENGTH = 4096

_ESCAPE_SEQUENCES = re.compile(r"\x1b(?:\[[0-9;]*[ -~]|O.)?")
_BACKSPACES, _CLEAR_LINE, _END_OF_INPUT = "\x7f\b", "\x15", "\x04"


class Keyboard:
    """Reads and edits input lines. `typing` is the unfinished line, for a screen to echo."""

    def __init__(self) -> None:
        self.typing = ""
        self._keys = ""
        self._ended = False
        self._chunks: asyncio.Queue[str | None] = asyncio.Queue(1)
        loop = asyncio.get_running_loop()
        # A daemon, since a read cannot be interrupted and must not hold up the exit.
        threading.Thread(target=self._read, args=(loop,), daemon=True).start()

    async def line(self, on_key: Callable[[], None] = lambda: None) -> str | None:
        """The next line, or None once the input has ended. `on_key` runs as `typing` changes."""
        while not self._ended:
            keys, enter, self._keys = self._keys.partition("\n")
            for key in _ESCAPE_SEQUENCES.sub("", keys):
                self._press(key)
            if not enter and not self._ended:
                on_key()
                chunk = await self._chunks.get()
                self._keys, self._ended = chunk or "", chunk is None
            if enter or (self._ended and self.typing):
                line, self.typing = self.typing, ""
                return line
        return None

    def _press(self, key: str) -> None:
        if key in _BACKSPACES:
            self.typing = self.typing[:-1]
        elif key == _CLEAR_LINE:
            self.typing = ""
        elif key == _END_OF_INPUT:
            self._ended = not self.typing
        elif (key.isprintable() or key.isspace()) and len(self.typing) < MAX_LINE_LENGTH:
            self.typing += " " if key.isspace() else key

    def _read(self, loop: asyncio.AbstractEventLoop) -> None:
        def deliver(chunk: str | None) -> None:
            asyncio.run_coroutine_threadsafe(self._chunks.put(chunk), loop).result()

        with suppress(RuntimeError, CancelledError):  # The game ended first.
            with suppress(OSError):
                raw = iter(lambda: os.read(0, MAX_LINE_LENGTH), b"")
                for text in codecs.iterdecode(raw, "utf-8-sig", errors="replace"):
                    deliver(text)
            deliver(None)


def can_read_keys() -> bool:
    return sys.platform != "win32" and os.isatty(0)


@contextmanager
def key_by_key() -> Iterator[None]:
    """Make the terminal pass each key on at once, and echo none."""
    if sys.platform == "win32":
        raise OSError("Windows has no such terminal mode.")
    import termios
    import tty

    before = termios.tcgetattr(0)
    tty.setcbreak(0, termios.TCSANOW)
    try:
        yield
    finally:
        termios.tcsetattr(0, termios.TCSAFLUSH, before)
