"""A player's own account."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct

from rushdeck.protocol.fields import Inviters, TokenScope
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
    recovery_code_at: datetime | None = None
    """When the player's recovery code was made, if they have an unused one."""
    recovered: bool = False
    """Whether a recovery code bought this token, which then needs no `current_password`."""
    service: str | None = None
    """The site that the player signs in through, if one made them."""
    external_id: str | None = None
    """That site's id for the player."""
    moderator: bool = False
    """Whether the player may use the routes under `/moderation`."""


class AccountSummary(Struct):
    """What a page keeps current of the caller's account."""

    player: Player
    """The caller, under their present name."""
    recoverable: bool
    """Whether a password, a recovery code or another site could sign them in again."""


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
    """A request for a new token, with either a name and a password or a code."""

    name: Name | None = None
    """The player's name."""
    password: str | None = None
    """The player's password."""
    label: str | None = None
    """Names the device in the list of tokens."""
    code: str | None = None
    """A sign-in code or a recovery code. Letter case, spaces and dashes do not matter."""
    retry_key: Annotated[str, Meta(min_length=16, max_length=128)] | None = None
    """A random secret. If the answer is lost, the same code and key work again.

    They do for ten minutes with a sign-in code, and for a week with a recovery code.
    """


class TokenRequest(Struct):
    """A request for another token of the caller's."""

    scope: TokenScope = "full"
    """With `read`, it sees what its player sees and can change nothing."""
    label: str | None = None
    """Names it in the list of tokens."""


class SignInCode(Struct):
    """A code that signs one device in."""

    code: str
    """Shown once: the server keeps only its hash."""
    expires_at: datetime
    """It ends sooner if the token that asked for it is revoked."""


class NewRecoveryCode(Struct):
    """A request for a recovery code."""

    current_password: str | None = None
    """Needed if the player has one."""


class RecoveryCode(Struct):
    """A code that restores an account, once. It does not expire."""

    code: str
    """Shown once: the server keeps only its hash."""


class ExternalUser(Struct):
    """A user of a site that has its own accounts."""

    external_id: str
    """The site's id for the user: 1 to 255 characters, compared exactly."""
    name: Name
    """The name for a new player. One who exists keeps theirs."""
    bot: bool = False
    """True declares a new player a program."""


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
    scope: str = "full"
    """`full`, or `read` for a token that can change nothing."""


class TokenList(Struct):
    tokens: list[TokenInfo]
    """The caller's tokens."""


class BlockList(Struct):
    """The players whom the caller has blocked, latest first."""

    players: list[Player]
    """The blocked players."""
