"""Unsealed games in bulk."""

from rushdeck.service.core import Core


class Exports:
    def __init__(self, core: Core) -> None:
        self._core = core
