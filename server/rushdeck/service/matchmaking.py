"""Finding rivals."""

from rushdeck.service.core import Core
from rushdeck.service.pool import Pool


class Matchmaking:
    def __init__(self, core: Core, pool: Pool) -> None:
        self._core = core
