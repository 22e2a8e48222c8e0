"""Reporting a result or a name to the moderators."""

from msgspec.structs import replace

from rushdeck.features.reports.model import clean_reason
from rushdeck.features.reports.store import file_report
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.limits import Limits
from rushdeck.infra.runtime.rate_limits import RateLimiter
from rushdeck.protocol import NewReport, OwnReport, Refusal


class Reports:
    def __init__(self, db: Database, clock: Clock, limits: Limits) -> None:
        self._db, self._clock, self._per_hour = db, clock, limits.reports_per_hour
        # New players cost nothing, so a limit for each player alone would bound little.
        self._by_address = RateLimiter.hourly(
            clock, "reports from this address", limits.reports_per_address_per_hour
        )

    async def file(self, reporter_id: str, address: str, new: NewReport) -> OwnReport:
        new = replace(new, reason=clean_reason(new.reason))
        self._by_address.spend(address)
        try:
            now = self._clock.now()
            return await self._db.write(file_report, reporter_id, new, self._per_hour, now)
        except Refusal:
            self._by_address.refund(address)
            raise
