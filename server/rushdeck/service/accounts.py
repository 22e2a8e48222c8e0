"""A player's own account."""

from rushdeck.service.core import Core
from rushdeck.service.players import Players


class Accounts:
    def __init__(self, core: Core, players: Players) -> None:
        self._core = core
