"""Players and their tokens."""

from typing import Annotated, TypeAlias

from msgspec import Meta, Struct

Name: TypeAlias = Annotated[
    str, Meta(description="2 to 24 characters of any script, once trimmed.", examples=["Ada"])
]


class Player(Struct):
    """`bot` is true for a program, whether the server runs it or its owner declared it."""

    id: str
    name: str
    bot: bool = False


class NewPlayer(Struct):
    name: Name
    bot: bool = False


class Credentials(Struct):
    """The token is shown once: the server keeps only its hash."""

    player: Player
    token: str
