"""Leaderboards."""

from rushdeck.service.core import Core


class Leaderboards:
    def __init__(self, core: Core) -> None:
        self._core = core
