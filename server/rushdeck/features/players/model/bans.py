"""What a banned player is told."""

from typing import NamedTuple

from rushdeck.infra.common.times import to_datetime
from rushdeck.protocol import ErrorCode, Refusal

_MINUTE_MS = 60_000


class BanTerms(NamedTuple):
    reason: str | None
    ends_at: int | None

    def refusal(self) -> Refusal:
        message = "This player is banned from the server"
        if self.ends_at is not None:
            next_minute = -(-self.ends_at // _MINUTE_MS) * _MINUTE_MS
            message += f" until {to_datetime(next_minute):%Y-%m-%d %H:%M} UTC"
        reason = f" Reason: {self.reason}" if self.reason else ""
        return Refusal(ErrorCode.BANNED, f"{message}.{reason}")
