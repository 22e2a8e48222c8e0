"""What both kinds of WebSocket, `SocketWire` and `AsgiWire`, tell the application, and how fast."""

from typing import Protocol

CLOSE_TIMEOUT_S = 10
BYTES_PER_CHUNK = 1024
"""Input parsed before yielding, so that a flood of tiny frames cannot block the event loop."""
OVER_RATE_PAUSE_S = 0.1
"""Between the chunks of a socket that is over its rate, since refusals cost CPU too."""


class Listener(Protocol):
    def is_over_rate(self) -> bool: ...

    def on_text(self, data: bytes) -> None: ...

    def on_binary(self) -> None: ...

    def on_other_frame(self) -> None:
        """A ping, a pong or a part of a message: it needs no action, but counts toward the rate."""

    def on_close(self) -> None: ...
