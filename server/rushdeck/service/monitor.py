"""The server's own health."""

from rushdeck.service.core import Core


class Monitor:
    def __init__(self, core: Core) -> None:
        self._core = core
