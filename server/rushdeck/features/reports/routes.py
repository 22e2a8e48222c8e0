"""Reporting."""

from rushdeck.features.players.service.players import Caller
from rushdeck.features.reports.service import Reports
from rushdeck.infra.transport.routing import Cost, Routes
from rushdeck.protocol import ErrorCode as E
from rushdeck.protocol import NewReport, OwnReport

routes = Routes("Reports")


@routes.route("POST", "/reports", E.NOT_FOUND, E.NOT_FINISHED, cost=Cost.FLAT, statuses=(201,))
async def create_report(
    reports: Reports, caller: Caller, address: str, body: NewReport
) -> OwnReport:
    """Report a player's result or name to the moderators. Reporting it again changes nothing."""
    return await reports.file(caller.player.id, address, body)
