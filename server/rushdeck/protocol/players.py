"""Players and their tokens."""

from typing import Annotated, TypeAlias

from msgspec import Meta, Struct

Name: TypeAlias = Annotated[
    str, Meta(description="2 to 24 characters of any script, once trimmed.", examples=["Ada"])
]


class Player(Struct):
    """A player, as anybody sees them."""

    id: str
    """The player's id, which never changes."""
    name: str
    """The player's name, which may."""
    bot: bool = False
    """True for a program, whether the server runs it or its owner declared it."""


class NewPlayer(Struct):
    name: Name
    """The name to take."""
    bot: bool = False
    """True declares the player a program. That cannot be taken back."""


class Credentials(Struct):
    """A player and a new token of theirs."""

    player: Player
    """Whose token it is."""
    token: str
    """Shown once: the server keeps only its hash."""


class Site(Struct):
    """What the operator says of their server."""

    name: str = "Rushdeck"
    """What to call the site."""
    contact: str | None = None
    """An e-mail address or an http(s) URL at which to reach the operator."""
    sign_up_open: bool = True
    """Whether anybody may become a guest, with `POST /players`."""
