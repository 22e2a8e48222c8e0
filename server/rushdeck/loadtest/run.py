"""The players and spectators of a run: seating them, and making them play."""

import asyncio
import gc
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from math import ceil
from random import Random
from time import perf_counter, process_time
from typing import Self

from rushdeck.client.errors import Unreachable
from rushdeck.loadtest.concurrency import each
from rushdeck.loadtest.metrics import Report, Tally
from rushdeck.loadtest.move_scripts import LONGEST_LINE, Script, scripts_for
from rushdeck.loadtest.simulated_client import Member
from rushdeck.loadtest.target_server import Venue

ADMISSION_TIMEOUT_S = 60
POLL_S = 0.02
# A few players flat out could use up their games before the measuring began.
WARM_UP_SHARE = 0.2


@dataclass(frozen=True)
class Plan:
    races: int
    seats: int = 4
    spectators: int = 0
    """Of each race."""
    pace: float | None = 2
    """Moves a second of each player. With None, each moves as soon as its last move is acked."""
    seconds: float = 10
    warm_up_s: float = 2
    head_start: int = 0
    """Moves that each player makes flat out beforehand, so that the run meets games under way."""
    most_moves: int = LONGEST_LINE
    """A flat-out run ends when a player has made this many, since the load would then thin."""
    patience_s: float = 10
    """How long a silent server is given to send what it owes."""

    @property
    def line_length(self) -> int:
        if self.pace is None:
            return self.most_moves
        return self.head_start + ceil(self.pace * (self.warm_up_s + self.seconds))


class Crowd:
    def __init__(self, venue: Venue, plan: Plan) -> None:
        self._venue, self.plan, self.tally = venue, plan, Tally()
        self.races: list[Sequence[Member]] = []
        self.players: list[Member] = []
        self.spectators: list[Member] = []

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        self.disconnect()
        await self._venue.aclose()

    async def gather(self) -> None:
        """Return once every race has started, and everyone is connected and has the head start."""
        plan = self.plan
        await each(self._seat, scripts_for(plan.races, plan.seats, plan.line_length))
        for players in self.races:
            self.spectators += (players[0].spectator() for _ in range(plan.spectators))
        if plan.head_start:
            self._move_eagerly(until=plan.head_start)
            await self._settle(audience=plan.seats - 1)
            self.tally.heard += self.tally.acked * plan.spectators  # They are owed none of it.
        await each(lambda spectator: _admit([spectator]), self.spectators)

    async def play(self, at_each_end: Callable[[], None] = lambda: None) -> Report:
        """Warm up, then measure. `at_each_end` is called as the steady part begins and ends."""
        plan, tally = self.plan, self.tally
        gc.collect()
        gc.freeze()  # Or a full collection of our own would be blamed on the server.
        began = perf_counter()
        tally.steady_from = began + plan.warm_up_s
        moving = asyncio.create_task(self._keep_moving(began))
        try:
            await self._let_play(began + plan.warm_up_s, WARM_UP_SHARE)
            tally.steady_from = min(tally.steady_from, perf_counter())
            at_each_end()
            moves, seconds, cpu_s = -tally.acked, -perf_counter(), -process_time()
            await self._let_play(tally.steady_from + plan.seconds, 1)
            moves, seconds = moves + tally.acked, seconds + perf_counter()
            cpu_s += process_time()
            at_each_end()
            if self._is_connected():
                await moving
            self._move_eagerly(until=0)
            await self._settle(audience=plan.seats - 1 + plan.spectators)
        finally:
            moving.cancel()
            gc.unfreeze()
        return Report(
            players=len(self.players),
            races=len(self.races),
            spectators=len(self.spectators),
            pace=plan.pace,
            seconds=round(seconds, 3),
            moves=moves,
            moves_per_s=round(moves / seconds, 1),
            ack=tally.ack.summary(),
            rival=tally.rival.summary(),
            errors=dict(+tally.errors),
            generator_cpu=round(cpu_s / seconds, 3),
        )

    def disconnect(self) -> None:
        for member in (*self.players, *self.spectators):
            member.disconnect()

    async def _seat(self, script: Script) -> None:
        players = await self._venue.seat(self.tally, script, self.plan.seats)
        self.races.append(players)
        self.players += players
        await _admit(players)

    async def _keep_moving(self, began: float) -> None:
        """At a pace, a move is sent when it is due, whether or not the last was answered."""
        if (pace := self.plan.pace) is None:
            return self._move_eagerly(until=self.plan.most_moves)
        random, ends = Random(0), began + self.plan.warm_up_s + self.plan.seconds
        offsets = sorted((random.random(), place) for place in range(len(self.players)))
        for turn in range(self.plan.line_length - self.plan.head_start):
            for offset, place in offsets:
                due_at = began + (turn + offset) / pace
                if due_at >= ends:
                    break
                while (wait_s := due_at - perf_counter()) > 0:
                    await asyncio.sleep(max(wait_s, 0.001))  # uvloop rounds less down to a spin.
                self.players[place].move(due_at)
            await asyncio.sleep(0)

    async def _let_play(self, until: float, share_of_moves: float) -> None:
        most = share_of_moves * self.plan.most_moves
        while True:
            await asyncio.sleep(max(0.001, min(until - perf_counter(), 5 * POLL_S)))
            if perf_counter() >= until or not self._is_connected():
                return
            if self.plan.pace is None and any(len(p.due_at) >= most for p in self.players):
                return

    def _is_connected(self) -> bool:
        return any(player.wire for player in self.players)

    def _move_eagerly(self, until: int) -> None:
        for player in self.players:
            player.eager_until = until
            if len(player.due_at) < until:
                player.move(perf_counter())

    async def _settle(self, audience: int) -> None:
        """Wait for all that is owed, for as long as it keeps coming. The rest counts as errors."""
        tally, arrived, last_news = self.tally, -1, 0.0
        while (
            tally.unanswered > 0 or tally.heard < tally.acked * audience
        ) and self._is_connected():
            if tally.acked + tally.heard != arrived:
                arrived, last_news = tally.acked + tally.heard, perf_counter()
            elif perf_counter() - last_news > self.plan.patience_s:
                break
            await asyncio.sleep(POLL_S)
        tally.errors["unanswered"] = tally.unanswered
        tally.errors["events_missed"] = max(0, tally.acked * audience - tally.heard)
        tally.errors["events_repeated"] = max(0, tally.heard - tally.sent * audience)


async def _admit(members: Sequence[Member]) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(ADMISSION_TIMEOUT_S):
            return await each(lambda member: member.connect(), members, at_once=len(members))
    raise Unreachable(f"The server took over {ADMISSION_TIMEOUT_S} s to start a race.")
