"""The server's CPU for each step of a daily."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import aclosing

from benchmarks.daily_players import MOVES, DailyPlayer, Requests, signed_up
from benchmarks.loads import Figures, Settings
from benchmarks.processes import CannotMeasure
from benchmarks.servers import Server, rushdeck
from rushdeck.loadtest.concurrency import run_concurrently

PLAYERS = 300
REPEATS = 4
IDLE_FOR_S = 3
"""Longer than the pause between two runs of the fair-play examiner."""
IDLE_SHARE = 0.04
MOST_WAITS = 40


async def daily_costs(name: str, settings: Settings) -> Figures:
    count = 2 if settings.quick else PLAYERS
    async with rushdeck(name, settings.cores) as server, aclosing(Requests(server.url)) as requests:
        players = await signed_up(requests, count)

        async def cpu_us(
            *steps: Callable[[DailyPlayer], Awaitable[None]], repeats: int = 1
        ) -> float:
            """One player at a time, or identical requests would share their work."""
            before = server.cpu_s()
            for step in steps:
                for player in players:
                    for _ in range(repeats):
                        await step(player)
            return (server.cpu_s() - before) * 1e6 / count / repeats

        async def play(player: DailyPlayer) -> None:
            for _ in range(MOVES):
                if player.can_move:
                    await player.move()

        enter = await cpu_us(DailyPlayer.enter, DailyPlayer.wait_for_board)
        await run_concurrently(play, players, at_once=count)
        end = await cpu_us(DailyPlayer.end)
        deferred_s = 0 if settings.quick else await _cpu_until_idle(server)
        first_page = await cpu_us(DailyPlayer.read_board, repeats=REPEATS)
        replay = await cpu_us(DailyPlayer.read_replay)
        both = await cpu_us(DailyPlayer.read_replay, repeats=1 + REPEATS) * (1 + REPEATS)
        return {
            "enter_us": enter,
            "end_us": end,
            "enter_and_end_us": enter + end,
            "deferred_us": deferred_s * 1e6 / count,
            "first_page_us": first_page,
            "replay_us": replay,
            "replay_again_us": (both - replay) / REPEATS,
        }


async def _cpu_until_idle(server: Server) -> float:
    """Ended games are examined in the background, which would be put down to the next step."""
    began = last = server.cpu_s()
    for _ in range(MOST_WAITS):
        await asyncio.sleep(IDLE_FOR_S)
        if server.cpu_s() - last < IDLE_FOR_S * IDLE_SHARE:
            return last - began
        last = server.cpu_s()
    raise CannotMeasure(f"The server was still busy after {MOST_WAITS * IDLE_FOR_S} s.")
