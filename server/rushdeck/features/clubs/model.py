"""A club's record, its invite code, and what each role may do."""

import unicodedata
from hmac import compare_digest
from typing import NamedTuple

from rushdeck.infra.common.times import to_datetime
from rushdeck.protocol import Club, ClubRole, ErrorCode, Refusal

CLOSED_NAME = "Closed club"
MANAGERS = ("owner", "admin")


class ClubLimits(NamedTuple):
    """The first three are for one player, and `members` is for one club."""

    joined: int
    owned: int
    made_per_hour: int
    members: int


class ClubRecord(NamedTuple):
    """A club, with the `role` in it of the player who is asking."""

    id: str
    name: str
    invite_code: str
    member_count: int
    created_at: int
    role: ClubRole | None

    @property
    def view(self) -> Club:
        return Club(
            id=self.id,
            name=self.name,
            invite_code=self.invite_code if self.role in MANAGERS else None,
            role=self.role,
            members=self.member_count,
            created_at=to_datetime(self.created_at),
        )

    def require_member(self) -> ClubRole:
        if self.role is None:
            raise Refusal(ErrorCode.FORBIDDEN, "This is only for the club's members.")
        return self.role

    def require_manager(self) -> None:
        if self.require_member() not in MANAGERS:
            raise Refusal(ErrorCode.FORBIDDEN, "Only the club's owner and admins can do that.")

    def require_code(self, typed: str) -> None:
        """Chat programs add capitals, spaces, invisible marks and punctuation. None counts."""
        if not self.member_count:
            raise Refusal(ErrorCode.ENTRY_CLOSED, "This club closed when its last member left.")
        code = "".join(filter(str.isalnum, unicodedata.normalize("NFKC", typed).casefold()))
        if not compare_digest(code.encode(), self.invite_code.encode()):
            message = "That invite code is wrong, or has been replaced. Ask the club for its link."
            raise Refusal(ErrorCode.FORBIDDEN, message)
