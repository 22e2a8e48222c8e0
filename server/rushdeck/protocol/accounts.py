"""A player's own account."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct

from rushdeck.protocol.fields import Inviters
from rushdeck.protocol.players import Name, Player


class Account(Struct):
    """`show_presence` lets others see that the player is online, connected or in a public race.

    `invitations_from` is `rivals` to take them only from players met in a finished race.
    """

    player: Player
    has_password: bool
    created_at: datetime
    show_presence: bool = True
    invitations_from: Inviters = "anybody"


class AccountChange(Struct):
    """What is left out stays as it is. Declaring the player a bot cannot be taken back."""

    name: Name | None = None
    bot: bool | None = None
    show_presence: bool | None = None
    invitations_from: Inviters | None = None


class NewPassword(Struct):
    """`current_password` is needed if there is one."""

    password: Annotated[str, Meta(description="8 to 256 characters.")]
    current_password: str | None = None


class SignIn(Struct):
    """`label` names the device in the list of tokens."""

    name: Name
    password: str
    label: str | None = None


class TokenInfo(Struct):
    """`current` marks the token that asked."""

    id: str
    label: str | None
    created_at: datetime
    current: bool


class TokenList(Struct):
    tokens: list[TokenInfo]


class BlockList(Struct):
    """The players whom the caller has blocked, latest first."""

    players: list[Player]
