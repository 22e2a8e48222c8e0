"""Bots and ghosts that the server plays."""

from rushdeck.service.core import Core
from rushdeck.service.seats import Seats


class Opponents:
    def __init__(self, core: Core, seats: Seats) -> None:
        self._core = core
