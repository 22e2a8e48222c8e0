"""The routes for moderators. A `player` is always an id."""

from rushdeck.client.transport import Transport
from rushdeck.protocol import (
    ActionPage,
    Evidence,
    EvidencePage,
    NewBan,
    NewName,
    NewStrike,
    Overview,
    PlayerGroup,
    PlayerRecord,
    PlayerRecordPage,
    PlayerResultPage,
    Race,
    Replay,
    ReportPage,
)


class ModeratorRoutes(Transport):
    async def overview(self) -> Overview:
        return await self._get(Overview, "moderation", "overview")

    async def player_records(
        self,
        name: str | None = None,
        *,
        only: PlayerGroup | None = None,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> PlayerRecordPage:
        """`name` is any part of a name, or a whole id."""
        return await self._get(
            PlayerRecordPage,
            "moderation",
            "players",
            name=name,
            only=only,
            limit=limit,
            cursor=cursor,
        )

    async def player_record(self, player_id: str) -> PlayerRecord:
        return await self._get(PlayerRecord, "moderation", "players", player_id)

    async def player_results(
        self, player_id: str, *, limit: int | None = None, cursor: str | None = None
    ) -> PlayerResultPage:
        return await self._get(
            PlayerResultPage,
            "moderation",
            "players",
            player_id,
            "results",
            limit=limit,
            cursor=cursor,
        )

    async def open_reports(
        self,
        *,
        player: str | None = None,
        race_id: str | None = None,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> ReportPage:
        return await self._get(
            ReportPage,
            "moderation",
            "reports",
            player=player,
            race_id=race_id,
            limit=limit,
            cursor=cursor,
        )

    async def dismiss_report(self, report_id: int) -> None:
        await self._fetch("POST", ("moderation", "reports", report_id, "dismiss"), repeatable=True)

    async def evidence(
        self,
        *,
        player: str | None = None,
        reviewed: bool | None = None,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> EvidencePage:
        """What waits for a moderator, or what is `reviewed`, or all of one player's."""
        return await self._get(
            EvidencePage,
            "moderation",
            "evidence",
            player=player,
            reviewed=reviewed,
            limit=limit,
            cursor=cursor,
        )

    async def result_evidence(self, race_id: str, seat: int) -> Evidence:
        return await self._get(Evidence, "moderation", "evidence", race_id, seat)

    async def dismiss_evidence(self, race_id: str, seat: int) -> None:
        path = ("moderation", "evidence", race_id, seat, "dismiss")
        await self._fetch("POST", path, repeatable=True)

    async def open_sealed_replay(self, race_id: str) -> Replay:
        """If its deal is still sealed, the caller can no longer play it."""
        return await self._send("POST", ("moderation", "replays", race_id), Replay, repeatable=True)

    async def strike_seat(self, race_id: str, seat: int, reason: str) -> Race:
        body = NewStrike(race_id, seat, reason)
        return await self._send("POST", ("moderation", "strikes"), Race, body, repeatable=True)

    async def unstrike_seat(self, race_id: str, seat: int) -> Race:
        path = ("moderation", "strikes", race_id, seat)
        return await self._send("DELETE", path, Race, repeatable=True)

    async def ban(self, player: str, reason: str, *, duration_s: int | None = None) -> PlayerRecord:
        """The player is shown the reason. Without a duration, the ban never ends."""
        body = NewBan(player, reason, duration_s)
        return await self._send("POST", ("moderation", "bans"), PlayerRecord, body, repeatable=True)

    async def unban(self, player_id: str) -> PlayerRecord:
        path = ("moderation", "bans", player_id)
        return await self._send("DELETE", path, PlayerRecord, repeatable=True)

    async def rename_player(self, player: str, name: str, reason: str) -> PlayerRecord:
        path, body = ("moderation", "renames"), NewName(player, name, reason)
        return await self._send("POST", path, PlayerRecord, body, repeatable=True)

    async def audit_log(
        self,
        *,
        player: str | None = None,
        race_id: str | None = None,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> ActionPage:
        return await self._get(
            ActionPage,
            "moderation",
            "log",
            player=player,
            race_id=race_id,
            limit=limit,
            cursor=cursor,
        )
