"""The routes about races."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from datetime import date

from rushdeck.client.variants import VariantRoutes
from rushdeck.protocol import (
    Ack,
    Analysis,
    BoardAt,
    Difficulty,
    GhostSource,
    Hint,
    Kick,
    MatchRequest,
    NewBot,
    NewInvitations,
    NewMove,
    NewRace,
    Race,
    RacePage,
    RaceStatus,
    Replay,
    ResultPage,
    Strength,
)

ANALYSIS_POLL_S = 1.0


class RaceRoutes(VariantRoutes):
    async def create_race(
        self,
        variant: str,
        *,
        seats: int = 2,
        time_limit_s: int = 1800,
        countdown_s: int = 3,
        open: bool = False,
        listed: bool = False,
        difficulty: Difficulty | None = None,
        seed: str | None = None,
        day: date | None = None,
        ghost: GhostSource | None = None,
        invite: Sequence[str] = (),
        title: str | None = None,
        idempotency_key: str | None = None,
    ) -> Race:
        """Create a race. The caller gets seat 0, and is not yet ready.

        `invite` has the ids of players to reserve seats for. `seats` must leave room for them.
        A second call with the same random `idempotency_key` gets the race that the first made.
        """
        body = NewRace(
            variant=variant,
            seats=seats,
            time_limit_s=time_limit_s,
            countdown_s=countdown_s,
            open=open,
            listed=listed,
            difficulty=difficulty,
            seed=seed,
            day=day,
            ghost=ghost,
            invite=list(invite),
            title=title,
            idempotency_key=idempotency_key,
        )
        return await self._send("POST", ("races",), Race, body, repeatable=False)

    async def races(
        self,
        *,
        status: RaceStatus | None = None,
        limit: int | None = None,
        cursor: str | None = None,
    ) -> RacePage:
        """The listed races, newest first."""
        return await self._get(RacePage, "races", status=status, limit=limit, cursor=cursor)

    async def matches(
        self, *, variant: str | None = None, limit: int | None = None, cursor: str | None = None
    ) -> RacePage:
        """The matchmade races that are running, newest first."""
        return await self._get(RacePage, "matches", variant=variant, limit=limit, cursor=cursor)

    async def results(self, *, limit: int | None = None, cursor: str | None = None) -> ResultPage:
        """Finished public races, oldest first. The cursor `latest` skips all there are so far."""
        return await self._get(ResultPage, "results", limit=limit, cursor=cursor)

    async def follow_results(
        self, *, cursor: str | None = "latest", poll_s: float = 2.0
    ) -> AsyncIterator[Race]:
        """Each public race as it finishes, for ever. With no cursor, from the very first."""
        while True:
            page = await self.results(cursor=cursor)
            for race in page.races:
                yield race
            cursor = page.next
            if not page.races:
                await asyncio.sleep(poll_s)

    async def race(self, race_id: str) -> Race:
        return await self._get(Race, "races", race_id)

    async def join(self, race_id: str) -> Race:
        """Take a free seat, or accept an invitation."""
        return await self._act(race_id, "join")

    async def invite(self, race_id: str, players: Sequence[str]) -> Race:
        """Reserve seats for the players with these ids. For the host."""
        body = NewInvitations(list(players))
        return await self._send("POST", ("races", race_id, "invite"), Race, body, repeatable=False)

    async def decline(self, race_id: str) -> Race:
        return await self._act(race_id, "decline")

    async def kick(self, race_id: str, seat: int, *, player: str | None = None) -> Race:
        """Empty a seat, as the host. With `player`, an id, only if that player is still in it."""
        path, body = ("races", race_id, "kick"), Kick(seat, player)
        return await self._send("POST", path, Race, body, repeatable=player is not None)

    async def cancel(self, race_id: str) -> Race:
        """Close a lobby and withdraw its invitations. For the host."""
        return await self._act(race_id, "cancel")

    async def claim(self, race_id: str) -> Race:
        """Resign the rivals who have been away too long, once the caller's own game has ended."""
        return await self._send("POST", ("races", race_id, "claim"), Race, repeatable=False)

    async def ready(self, race_id: str) -> Race:
        return await self._act(race_id, "ready")

    async def start(self, race_id: str) -> Race:
        """Begin the countdown without waiting for the rest. For the host."""
        return await self._act(race_id, "start")

    async def leave(self, race_id: str) -> Race:
        return await self._act(race_id, "leave")

    async def resign(self, race_id: str) -> Race:
        return await self._act(race_id, "resign")

    async def rematch(self, race_id: str) -> Race:
        """The race that follows a finished one, with the same players on a new deal."""
        return await self._act(race_id, "rematch")

    async def add_bot(self, race_id: str, strength: Strength = "medium") -> Race:
        """Seat a bot that the server runs."""
        path = ("races", race_id, "bots")
        return await self._send("POST", path, Race, NewBot(strength), repeatable=False)

    async def find_match(self, variant: str, *, seats: int = 2, only_new: bool = False) -> Race:
        """Get a seat by matchmaking. Connect soon: a lobby whose player is inactive is closed.

        A caller who is already in another match gets that one, or with `only_new` an error.
        """
        body = MatchRequest(variant, seats, only_new)
        return await self._send("POST", ("matchmaking",), Race, body, repeatable=not only_new)

    async def board(self, race_id: str) -> BoardAt:
        return await self._get(BoardAt, "races", race_id, "board")

    async def move(self, race_id: str, n: int, move: str) -> Ack:
        """Make the seat's move number `n` without a socket."""
        path = ("races", race_id, "moves")
        return await self._send("POST", path, Ack, NewMove(n, move), repeatable=True)

    async def hint(self, race_id: str) -> Hint:
        """Suggested moves in a practice game, which then sets no record."""
        return await self._send("POST", ("races", race_id, "hint"), Hint, repeatable=True)

    async def replay(self, race_id: str) -> Replay:
        return await self._get(Replay, "races", race_id, "replay")

    async def replay_board(self, race_id: str, seat: int, n: int) -> BoardAt:
        """A seat's board after `n` events; 0 is the deal."""
        return await self._get(BoardAt, "races", race_id, "replay", seat, n)

    async def analysis(self, race_id: str, *, wait: bool = True) -> Analysis:
        """Where each seat's game was lost. Without `wait`, the answer may be `pending`."""
        while True:
            analysis = await self._get(Analysis, "races", race_id, "analysis")
            if analysis.status == "done" or not wait:
                return analysis
            await asyncio.sleep(ANALYSIS_POLL_S)

    async def _act(self, race_id: str, action: str) -> Race:
        return await self._send("POST", ("races", race_id, action), Race, repeatable=True)
