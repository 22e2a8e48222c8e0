"""The routes about races."""

import asyncio
from datetime import date

from rushdeck.client.transport import Transport
from rushdeck.protocol import (
    Ack,
    Analysis,
    BoardAt,
    Difficulty,
    GhostSource,
    MatchRequest,
    NewBot,
    NewMove,
    NewRace,
    Race,
    RacePage,
    RaceStatus,
    Replay,
    Strength,
    VariantList,
    VariantRules,
)

ANALYSIS_POLL_S = 1.0


class RaceRoutes(Transport):
    async def variants(self) -> list[VariantRules]:
        return (await self._get(VariantList, "variants")).variants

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
    ) -> Race:
        """Create a race. The caller gets seat 0, and is not yet ready."""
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

    async def race(self, race_id: str) -> Race:
        return await self._get(Race, "races", race_id)

    async def join(self, race_id: str) -> Race:
        return await self._act(race_id, "join")

    async def ready(self, race_id: str) -> Race:
        return await self._act(race_id, "ready")

    async def start(self, race_id: str) -> Race:
        """Begin the countdown without waiting for the rest. For the lowest seat only."""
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

    async def find_match(self, variant: str, *, seats: int = 2) -> Race:
        """Get a seat by matchmaking. Connect soon: a lobby whose player is inactive is closed."""
        body = MatchRequest(variant, seats)
        return await self._send("POST", ("matchmaking",), Race, body, repeatable=True)

    async def board(self, race_id: str) -> BoardAt:
        return await self._get(BoardAt, "races", race_id, "board")

    async def move(self, race_id: str, n: int, move: str) -> Ack:
        """Make the seat's move number `n` without a socket."""
        path = ("races", race_id, "moves")
        return await self._send("POST", path, Ack, NewMove(n, move), repeatable=True)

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
