"""What anybody may know about a player."""

from rushdeck.service.core import Core


class Profiles:
    def __init__(self, core: Core) -> None:
        self._core = core
