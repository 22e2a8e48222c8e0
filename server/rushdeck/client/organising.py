"""The routes by which an organiser runs a tournament. Each action returns it as it then is."""

from collections.abc import Sequence

from msgspec import UNSET, UnsetType

from rushdeck.client.transport import Transport
from rushdeck.protocol import (
    EvidencePage,
    NewAnnouncement,
    NewRound,
    NewTournament,
    PlayerChoice,
    Repeat,
    RoundChoice,
    Strike,
    Tournament,
    TournamentChange,
)


class OrganiserRoutes(Transport):
    async def create_tournament(
        self,
        name: str,
        variant: str,
        rounds: Sequence[NewRound],
        *,
        break_s: int | None = None,
        drop_worst: int = 0,
        listed: bool = False,
        approval: bool = False,
        club: str | None = None,
        repeat: Repeat | None = None,
        idempotency_key: str | None = None,
    ) -> Tournament:
        """The caller organises it, and is not an entrant until they join.

        A second call with the same random `idempotency_key` gets the one that the first made.
        """
        body = NewTournament(
            name=name,
            variant=variant,
            rounds=list(rounds),
            break_s=break_s,
            drop_worst=drop_worst,
            listed=listed,
            approval=approval,
            club=club,
            repeat=repeat,
            idempotency_key=idempotency_key,
        )
        return await self._send("POST", ("tournaments",), Tournament, body, repeatable=False)

    async def change_tournament(
        self,
        tournament_id: str,
        *,
        name: str | UnsetType = UNSET,
        variant: str | UnsetType = UNSET,
        rounds: Sequence[NewRound] | UnsetType = UNSET,
        first_round: int | UnsetType = UNSET,
        break_s: int | UnsetType | None = UNSET,
        drop_worst: int | UnsetType = UNSET,
        listed: bool | UnsetType = UNSET,
        approval: bool | UnsetType = UNSET,
        repeat: Repeat | UnsetType | None = UNSET,
    ) -> Tournament:
        """What is left out stays as it is, and None clears `break_s` or `repeat`.

        `rounds` replaces those that have yet to open. Give the number of the first as
        `first_round`, and the change fails if that one has opened meanwhile.
        """
        body = TournamentChange(
            name=name,
            variant=variant,
            rounds=UNSET if rounds is UNSET else list(rounds),
            first_round=first_round,
            break_s=break_s,
            drop_worst=drop_worst,
            listed=listed,
            approval=approval,
            repeat=repeat,
        )
        path, repeatable = ("tournaments", tournament_id), rounds is UNSET or bool(first_round)
        return await self._send("PATCH", path, Tournament, body, repeatable=repeatable)

    async def start_round(self, tournament_id: str, round: int | None = None) -> Tournament:
        """Open the next round now. Only a call that gives its number is retried after an outage."""
        path, body = ("tournaments", tournament_id, "start"), RoundChoice(round)
        return await self._send("POST", path, Tournament, body, repeatable=round is not None)

    async def end_round(self, tournament_id: str, round: int | None = None) -> Tournament:
        """Close the running round, and time out those still playing."""
        path, body = ("tournaments", tournament_id, "end-round"), RoundChoice(round)
        return await self._send("POST", path, Tournament, body, repeatable=round is not None)

    async def cancel_tournament(self, tournament_id: str) -> Tournament:
        return await self._organise("POST", tournament_id, "cancel")

    async def admit_entrant(self, tournament_id: str, player: str) -> Tournament:
        """Let in the player with this id, who is pending or was kicked."""
        return await self._organise("POST", tournament_id, "admit", body=PlayerChoice(player))

    async def kick_entrant(self, tournament_id: str, player: str) -> Tournament:
        """Take the player with this id out of the standings, and bar them. No points change."""
        return await self._organise("POST", tournament_id, "kick", body=PlayerChoice(player))

    async def tournament_evidence(
        self, tournament_id: str, *, limit: int | None = None, cursor: str | None = None
    ) -> EvidencePage:
        """Signs of cheating in the rounds that are over, the latest game first."""
        path = ("tournaments", tournament_id, "evidence")
        return await self._get(EvidencePage, *path, limit=limit, cursor=cursor)

    async def strike_result(
        self, tournament_id: str, player: str, round: int, *, struck: bool = True
    ) -> Tournament:
        """Score a round as if the player with this id had not played it, or undo that."""
        body = Strike(player, round, struck)
        return await self._organise("POST", tournament_id, "strike", body=body)

    async def announce(self, tournament_id: str, text: str) -> Tournament:
        body = NewAnnouncement(text)
        return await self._organise("POST", tournament_id, "announcements", body=body)

    async def name_commentator(self, tournament_id: str, player_id: str) -> Tournament:
        """They see every board live, and can never enter this tournament."""
        return await self._organise("PUT", tournament_id, "commentators", player_id)

    async def remove_commentator(self, tournament_id: str, player_id: str) -> Tournament:
        return await self._organise("DELETE", tournament_id, "commentators", player_id)

    async def _organise(self, method: str, *path: str, body: object = None) -> Tournament:
        return await self._send(method, ("tournaments", *path), Tournament, body, repeatable=True)
