"""Reporting a result or a name."""

from rushdeck.client.transport import Transport
from rushdeck.protocol import NewReport, OwnReport


class ReportRoutes(Transport):
    async def report(self, player: str, reason: str, *, race_id: str | None = None) -> OwnReport:
        """Report a player's result in a finished race, or else their name. `player` is an id."""
        body = NewReport(player=player, race_id=race_id, reason=reason)
        return await self._send("POST", ("reports",), OwnReport, body, repeatable=True)
