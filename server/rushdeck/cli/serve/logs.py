"""The server's log: JSON for machines or text for people, with no secret in either."""

import contextlib
import json
import logging
import os
import queue
import re
import sys
import threading
import traceback
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

FORMATS = ("auto", "json", "text")
LEVELS = ("debug", "info", "warning", "error")
MAX_QUEUED_LINES = 10_000
FLUSH_S = 1

_STANDARD_FIELDS = {*vars(logging.makeLogRecord({})), "message", "color_message"}
# No call site logs these. This is for a library's message that quotes a value.
_SECRETS = re.compile(
    r"""
    rd_[a-z_]*[0-9a-f]{8,}      # a token or a service key
    | \b[a-z2-7]{5}(?:-[a-z2-7]{5}){3}\b  # a code
    | [0-9a-f]{32,}             # a seed, or a token's hash
    | \$argon2[\w$=,+/]+        # a password's hash
    | (?<=://)[^/\s]*(?=@)      # the login in a URL
    """,
    re.VERBOSE,
)
_UNPRINTABLE = re.compile(r"[^ -~]")


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return json.dumps(_fields(record), default=str, separators=(",", ":"))


class TextFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = _fields(record)
        del fields["logger"], fields["pid"]
        trace = fields.pop("exception", "")
        words = [fields.pop(name) for name in ("time", "level", "message")]
        words += [f"{name}={value}" for name, value in fields.items()]
        lines = [" ".join(words), *trace.splitlines()]
        return "\n".join(_UNPRINTABLE.sub(lambda c: ascii(c[0])[1:-1], line) for line in lines)


def _fields(record: logging.LogRecord) -> dict[str, Any]:
    moment = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
    fields = {
        "time": moment.replace("+00:00", "Z"),
        "level": record.levelname.lower(),
        "message": _SECRETS.sub("***", record.getMessage()),
        "logger": record.name,
        "pid": record.process,
    }
    fields |= {name: value for name, value in vars(record).items() if name not in _STANDARD_FIELDS}
    if record.exc_info and record.exc_info[1]:
        fields["exception"] = _SECRETS.sub("***", "".join(_trace(record.exc_info[1])))
    return fields


def _trace(error: BaseException, depth: int = 0) -> Iterator[str]:
    """With only the first line of each message: PostgreSQL goes on to quote the whole row."""
    earlier = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    members = error.exceptions if isinstance(error, BaseExceptionGroup) else ()
    for cause in (earlier, *members):
        if cause and depth < 5:
            yield from _trace(cause, depth + 1)
    yield "Traceback (most recent call last):\n"
    yield from traceback.format_tb(error.__traceback__)
    yield "{}: {}\n".format(type(error).__name__, str(error).partition("\n")[0])


class BackgroundHandler(logging.Handler):
    """Writes from a thread, so that a log which nobody reads drops lines and stops no game."""

    def __init__(self, descriptor: int) -> None:
        super().__init__()
        self._descriptor = descriptor
        self._lines: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._dropped = 0
        self._writer = threading.Thread(target=self._write, name="log", daemon=True)
        self._writer.start()

    def emit(self, record: logging.LogRecord) -> None:
        if self._lines.qsize() >= MAX_QUEUED_LINES:
            self._dropped += 1
            return
        if self._dropped:
            words = f"The log was not being read, so {self._dropped} lines were dropped."
            note = logging.LogRecord(__name__, logging.WARNING, "", 0, words, None, None)
            self._lines.put(self.format(note))
            self._dropped = 0
        try:
            self._lines.put(self.format(record))
        except (TypeError, ValueError):
            self.handleError(record)

    def close(self) -> None:
        self._lines.put(None)
        self._writer.join(FLUSH_S)
        super().close()

    def _write(self) -> None:
        # Not through sys.stderr, whose lock a blocked write would keep at exit. One write a line
        # also keeps workers' lines apart.
        while (line := self._lines.get()) is not None:
            data = f"{line}\n".encode()
            with contextlib.suppress(OSError):
                while data:
                    data = data[os.write(self._descriptor, data) :]


@contextlib.contextmanager
def logging_to_stderr(log_format: str, level: str) -> Iterator[None]:
    as_text = log_format == "text" or (log_format == "auto" and sys.stderr.isatty())
    handler = BackgroundHandler(2)
    handler.setFormatter(TextFormatter() if as_text else JsonFormatter())
    root, ours = logging.getLogger(), logging.getLogger("rushdeck")
    earlier_levels = {logger: logger.level for logger in (root, ours)}
    ours.setLevel(level.upper())
    # Below warnings, libraries log statements with their values.
    root.setLevel(max(ours.level, logging.WARNING))
    root.addHandler(handler)
    logging.captureWarnings(True)
    try:
        yield
    finally:
        logging.captureWarnings(False)
        root.removeHandler(handler)
        for logger, earlier in earlier_levels.items():
            logger.setLevel(earlier)
        handler.close()
