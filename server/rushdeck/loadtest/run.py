"""One load test: its plan, and seating its players and spectators and making them play."""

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
from rushdeck.loadtest.concurrency import run_concurrently
from rushdeck.loadtest.metrics import Metrics, Report
from rushdeck.loadtest.move_scripts import LONGEST_LINE, Script, scripts_for
from rushdeck.loadtest.simulated_client import SimulatedClient
from rushdeck.loadtest.target_server import TargetServer

CONNECT_TIMEOUT_S = 60
POLL_S = 0.02
# A few players flat out could use up their games before the measuring began.
WARM_UP_SHARE = 0.2


@dataclass(frozen=True)
class Plan:
    races: int
    seats: int = 4
    spectators: int = 0
    """Per race."""
    pace: float | None = 2
    """Moves per second per player. With None, each moves as soon as its last move is acked."""
    seconds: float = 10
    warm_up_s: float = 2
    head_start: int = 0
    """Moves that each player makes flat out beforehand, so that mid-game boards are measured."""
    max_moves: int = LONGEST_LINE
    """A flat-out run ends when a player has made this many, since the load would then drop."""
    drain_timeout_s: float = 10
    """How long to wait for outstanding acks and events when none is arriving."""

    @property
    def line_length(self) -> int:
        if self.pace is None:
            return self.max_moves
        return self.head_start + ceil(self.pace * (self.warm_up_s + self.seconds))


class LoadRun:
    def __init__(self, target: TargetServer, plan: Plan) -> None:
        self._target, self.plan, self.metrics = target, plan, Metrics()
        self.races: list[Sequence[SimulatedClient]] = []
        self.players: list[SimulatedClient] = []
        self.spectators: list[SimulatedClient] = []

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        self.disconnect()
        await self._target.aclose()

    async def set_up(self) -> None:
        """Start every race, connect everyone, and play the head start."""
        plan = self.plan
        await run_concurrently(self._seat, scripts_for(plan.races, plan.seats, plan.line_length))
        for players in self.races:
            self.spectators += (players[0].spectator() for _ in range(plan.spectators))
        if plan.head_start:
            self._move_eagerly(until=plan.head_start)
            await self._drain(audience=plan.seats - 1)
            # Spectators connect after the head start, so they must not count as missing it.
            self.metrics.events_received += self.metrics.acked * plan.spectators
        await run_concurrently(lambda spectator: _connect_all([spectator]), self.spectators)

    async def play(self, on_boundary: Callable[[], None] = lambda: None) -> Report:
        """Warm up, then measure. `on_boundary` is called when measuring begins and ends."""
        plan, metrics = self.plan, self.metrics
        gc.collect()
        gc.freeze()  # Or this process's GC pauses would count as the server's latency.
        began = perf_counter()
        metrics.steady_from = began + plan.warm_up_s
        moving = asyncio.create_task(self._send_moves(began))
        try:
            await self._wait_while_playing(began + plan.warm_up_s, WARM_UP_SHARE)
            metrics.steady_from = min(metrics.steady_from, perf_counter())
            on_boundary()
            moves, seconds, cpu_s = -metrics.acked, -perf_counter(), -process_time()
            await self._wait_while_playing(metrics.steady_from + plan.seconds, 1)
            moves, seconds = moves + metrics.acked, seconds + perf_counter()
            cpu_s += process_time()
            on_boundary()
            if self._is_connected():
                await moving
            self._move_eagerly(until=0)
            await self._drain(audience=plan.seats - 1 + plan.spectators)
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
            ack=metrics.ack.summary(),
            rival=metrics.rival.summary(),
            errors=dict(+metrics.errors),
            generator_cpu=round(cpu_s / seconds, 3),
        )

    def disconnect(self) -> None:
        for client in (*self.players, *self.spectators):
            client.disconnect()

    async def _seat(self, script: Script) -> None:
        players = await self._target.seat(self.metrics, script, self.plan.seats)
        self.races.append(players)
        self.players += players
        await _connect_all(players)

    async def _send_moves(self, began: float) -> None:
        """Send the moves. With a pace, each goes when due, even if the last is unanswered."""
        if (pace := self.plan.pace) is None:
            return self._move_eagerly(until=self.plan.max_moves)
        random, ends = Random(0), began + self.plan.warm_up_s + self.plan.seconds
        offsets = sorted((random.random(), index) for index in range(len(self.players)))
        for move_index in range(self.plan.line_length - self.plan.head_start):
            for offset, index in offsets:
                due_at = began + (move_index + offset) / pace
                if due_at >= ends:
                    break
                while (wait_s := due_at - perf_counter()) > 0:
                    await asyncio.sleep(max(wait_s, 0.001))  # Under 1 ms, uvloop busy-waits.
                self.players[index].move(due_at)
            await asyncio.sleep(0)

    async def _wait_while_playing(self, until: float, share_of_moves: float) -> None:
        most = share_of_moves * self.plan.max_moves
        while True:
            await asyncio.sleep(max(0.001, min(until - perf_counter(), 5 * POLL_S)))
            if perf_counter() >= until or not self._is_connected():
                return
            if self.plan.pace is None and any(len(p.due_at) >= most for p in self.players):
                return

    def _is_connected(self) -> bool:
        return any(player.socket for player in self.players)

    def _move_eagerly(self, until: int) -> None:
        for player in self.players:
            player.eager_until = until
            if len(player.due_at) < until:
                player.move(perf_counter())

    async def _drain(self, audience: int) -> None:
        """Wait for outstanding acks and events until they stop. Missing ones count as errors."""
        metrics, arrived, last_arrival = self.metrics, -1, 0.0
        while (
            metrics.unanswered > 0 or metrics.events_received < metrics.acked * audience
        ) and self._is_connected():
            if metrics.acked + metrics.events_received != arrived:
                arrived, last_arrival = metrics.acked + metrics.events_received, perf_counter()
            elif perf_counter() - last_arrival > self.plan.drain_timeout_s:
                break
            await asyncio.sleep(POLL_S)
        metrics.errors["unanswered"] = metrics.unanswered
        metrics.errors["events_missed"] = max(0, metrics.acked * audience - metrics.events_received)
        metrics.errors["events_repeated"] = max(
            0, metrics.events_received - metrics.sent * audience
        )


async def _connect_all(clients: Sequence[SimulatedClient]) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(CONNECT_TIMEOUT_S):
            return await run_concurrently(
                lambda client: client.connect(), clients, at_once=len(clients)
            )
    raise Unreachable(f"The server took over {CONNECT_TIMEOUT_S} s to start a race.")
