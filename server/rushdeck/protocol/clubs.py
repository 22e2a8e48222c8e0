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


class Club(Struct, kw_only=True):
    """`role` is the caller's. Only the owner and admins get the `invite_code`."""

    id: str
    name: str
    invite_code: str | None
    role: ClubRole | None
    members: int
    created_at: datetime


class ClubList(Struct):
    clubs: list[Club]


class ClubQuery(Struct, kw_only=True):
    """With the `invite_code`, somebody who has yet to join can see what they are invited to."""

    invite_code: str | None = None


class ClubInvitation(Struct):
    invite_code: str


class Member(Struct):
    player: Player
    role: ClubRole
    joined_at: datetime


class MemberPage(Struct):
    """In the order of joining."""

    members: list[Member]
    next: str | None


class RoleChange(Struct):
    """Giving `owner` makes the old owner an admin."""

    role: ClubRole
