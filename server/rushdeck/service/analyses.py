"""Analysis of finished races."""

from rushdeck.service.core import Core


class Analyses:
    def __init__(self, core: Core) -> None:
        self._core = core
