"""A player's own account."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct

from rushdeck.protocol.players import Name, Player


class Account(Struct):
    player: Player
    has_password: bool
    created_at: datetime


class AccountChange(Struct):
    """Rename, or declare the player a bot, which cannot be taken back."""

    name: Name | None = None
    bot: bool | None = None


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
