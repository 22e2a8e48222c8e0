"""The parts of the service, put together, started and stopped."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from random import Random, SystemRandom

from rushdeck.service.accounts import Accounts
from rushdeck.service.admin import Admin
from rushdeck.service.analyses import Analyses
from rushdeck.service.bus import Broker
from rushdeck.service.clock import Clock
from rushdeck.service.core import Core
from rushdeck.service.daily import Dailies
from rushdeck.service.exports import Exports
from rushdeck.service.feeds import Feeds
from rushdeck.service.leaderboards import Leaderboards
from rushdeck.service.limits import Limits
from rushdeck.service.matchmaking import Matchmaking
from rushdeck.service.monitor import Monitor
from rushdeck.service.opponents import Opponents
from rushdeck.service.players import Players
from rushdeck.service.pool import DEFAULT_POOL_SIZE, Pool
from rushdeck.service.presence import Presence
from rushdeck.service.profiles import Profiles
from rushdeck.service.races import Races
from rushdeck.service.rates import MessageRates, RateLimiter
from rushdeck.service.replays import Replays
from rushdeck.service.seats import Seats
from rushdeck.service.session import RaceSessions
from rushdeck.service.sessions import SessionRegistry
from rushdeck.service.timekeeper import Timekeeper
from rushdeck.service.unseal_seed import DailyUnsealer
from rushdeck.service.worker import Worker
from rushdeck.store.database import Database
from rushdeck.store.editing import RaceEditor
from rushdeck.store.outcomes import END_STEPS

DRAIN_S = 3
TASK_GRACE_S = 1


class Service:
    def __init__(
        self,
        db: Database,
        *,
        limits: Limits | None = None,
        broker: Broker | None = None,
        clock: Clock | None = None,
        random: Random | None = None,
        pool_size: int = DEFAULT_POOL_SIZE,
    ) -> None:
        limits, clock = limits or Limits(), clock or Clock()
        self.core = core = Core(
            db, RaceEditor(END_STEPS), clock, random or SystemRandom(), limits, broker
        )
        self.downloads = RateLimiter.hourly(
            clock, "downloads from this address", limits.exports_per_hour
        )
        presence = Presence()
        self.timekeeper = Timekeeper(core, presence)
        self.players = Players(core, presence)
        self.races = Races(core)
        self.seats = Seats(core)
        self.feeds = Feeds(core, presence)
        self.sessions = SessionRegistry(core, self.players, presence)
        self.race_sessions = RaceSessions(
            core=core,
            registry=self.sessions,
            message_rates=MessageRates(clock, limits),
            feeds=self.feeds,
            seats=self.seats,
            races=self.races,
        )
        self.replays = Replays(core)
        self.worker = Worker(core)
        self.pool = Pool(core, self.worker, pool_size)
        self.analyses = Analyses(core, self.worker)
        self.opponents = Opponents(core, self.worker, self.seats)
        self.daily_unsealer = DailyUnsealer(core)
        self.dailies = Dailies(core, self.pool)
        self.matchmaking = Matchmaking(core, self.pool)
        self.leaderboards = Leaderboards(core)
        self.accounts = Accounts(core, self.players)
        self.profiles = Profiles(core)
        self.exports = Exports(core)
        self.monitor = Monitor(core)

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        core = self.core
        async with contextlib.AsyncExitStack() as stack:
            await self.timekeeper.set_clock()
            await stack.enter_async_context(core.bus.running())
            for resource in core.resources:
                await stack.enter_async_context(resource())
            for job in core.jobs:
                core.tasks.spawn(job.repeat())
            try:
                yield
            finally:
                await self.drain()
                for job in core.jobs:
                    job.stop()
                await core.tasks.cancel(TASK_GRACE_S)

    async def drain(self) -> None:
        """Take no more moves, commit and answer those queued, and send every client elsewhere."""
        self.core.draining = True
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(DRAIN_S):
                await self.core.writer.drained()
        self.feeds.flush()
        self.sessions.close_all()

    async def sweep(self) -> None:
        """Run every job now, rather than at its next turn."""
        for job in self.core.jobs:
            await job.run()


def create_admin(db: Database, clock: Clock) -> Admin:
    """For the shell's commands, which end races too but run no server."""
    return Admin(db, RaceEditor(END_STEPS), clock)
