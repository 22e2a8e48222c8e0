"""What a process has yet to store about its players."""

from typing import NamedTuple

INBOX = ""
"""In place of a race's id."""


class Place(NamedTuple):
    """A player at a race, or at their inbox."""

    player_id: str
    race_id: str = INBOX


class Sighting(NamedTuple):
    """The latest that a process saw of a player at a race."""

    player_id: str
    at: int
    has_socket: bool | None
    """In this process. None if no socket has opened or closed."""
    made_request: bool = False
    """Since any socket opened or closed."""
