"""A player's own account."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct

from rushdeck.protocol.fields import Inviters
from rushdeck.protocol.players import Name, Player


class Account(Struct):
    """The caller's own account."""

    player: Player
    """The caller, as others see them."""
    has_password: bool
    """Whether the player can sign in on another device with a password."""
    created_at: datetime
    """When the player signed up."""
    show_presence: bool = True
    """Whether others see that the player is online, connected or in a public race."""
    invitations_from: Inviters = "anybody"
    """`rivals` takes invitations only from players met in a finished race."""


class AccountChange(Struct):
    """What is left out stays as it is."""

    name: Name | None = None
    """A new name."""
    bot: bool | None = None
    """True declares the player a program. That cannot be taken back."""
    show_presence: bool | None = None
    """Whether others see that the player is online, connected or in a public race."""
    invitations_from: Inviters | None = None
    """`rivals` takes invitations only from players met in a finished race."""


class NewPassword(Struct):
    """A first or a new password."""

    password: Annotated[str, Meta(description="8 to 256 characters.")]
    """The password to set."""
    current_password: str | None = None
    """Needed if the player has one."""


class SignIn(Struct):
    """A request for a new token."""

    name: Name
    """The player's name."""
    password: str
    """The player's password."""
    label: str | None = None
    """Names the device in the list of tokens."""


class TokenInfo(Struct):
    """A token, without its secret."""

    id: str
    """Names the token when it is revoked."""
    label: str | None
    """The device's name, if it gave one."""
    created_at: datetime
    """When it was issued."""
    current: bool
    """Whether this is the token that asked."""


class TokenList(Struct):
    tokens: list[TokenInfo]
    """The caller's tokens."""


class BlockList(Struct):
    """The players whom the caller has blocked, latest first."""

    players: list[Player]
    """The blocked players."""
