"""Clubs and their members."""

from datetime import datetime
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from rushdeck.protocol.players import Player

ClubRole: TypeAlias = Literal["owner", "admin", "member"]


class NewClub(Struct):
    name: Annotated[
        str, Meta(description="1 to 60 characters of plain text.", examples=["Night Owls"])
    ]
    """The club's name."""


class Club(Struct, kw_only=True):
    """A club, as the caller may see it."""

    id: str
    """The club's id."""
    name: str
    """The club's name."""
    invite_code: str | None
    """Lets a player join. Only the owner and admins get it."""
    role: ClubRole | None
    """The caller's role, or null if they are not a member."""
    members: int
    """The number of members."""
    created_at: datetime
    """When the club was made."""


class ClubList(Struct):
    clubs: list[Club]
    """The caller's clubs, in the order of joining."""


class ClubQuery(Struct, kw_only=True):
    invite_code: str | None = None
    """Lets somebody who has yet to join see what they are invited to."""


class ClubInvitation(Struct):
    invite_code: str
    """The club's current code."""


class Member(Struct):
    player: Player
    """The member."""
    role: ClubRole
    """Their role in the club."""
    joined_at: datetime
    """When they joined."""


class MemberPage(Struct):
    """A page of a club's members."""

    members: list[Member]
    """In the order of joining."""
    next: str | None
    """The `cursor` of the following page, or null on the last."""


class RoleChange(Struct):
    """A member's new role."""

    role: ClubRole
    """Giving `owner` makes the old owner an admin."""
