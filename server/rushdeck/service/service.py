"""Every service of one process: what each depends on, and how they start and stop."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from random import Random, SystemRandom

from rushdeck.domain.identifiers import new_id
from rushdeck.service.accounts import Accounts
from rushdeck.service.admin import Admin
from rushdeck.service.admission import Admission
from rushdeck.service.analyses import Analyses
from rushdeck.service.bus import Broker, Bus
from rushdeck.service.clock import Clock
from rushdeck.service.custom_races import CustomRaces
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
from rushdeck.service.race_events import race_topic
from rushdeck.service.races import Races
from rushdeck.service.rates import MessageRates
from rushdeck.service.replays import Replays
from rushdeck.service.seats import Seats
from rushdeck.service.session import RaceSessions
from rushdeck.service.sessions import SessionRegistry
from rushdeck.service.tasks import Scheduler
from rushdeck.service.timekeeper import Timekeeper
from rushdeck.service.unseal_seed import DailyUnsealer
from rushdeck.service.worker import Worker
from rushdeck.service.writer import Writer
from rushdeck.store.database import Database
from rushdeck.store.editing import RaceEditor
from rushdeck.store.outcomes import END_STEPS
from rushdeck.store.tables import SCHEMA

DRAIN_S = 3


class Services:
    """A route's handler can ask for any public attribute, by its type."""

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
        limits, clock, random = limits or Limits(), clock or Clock(), random or SystemRandom()
        self.db, self.clock, self.limits = db, clock, limits
        self.scheduler = scheduler = Scheduler(clock)
        self.bus = Bus(broker, process_id=new_id(random))
        self.admission = admission = Admission(db, clock, limits, lambda: self.writer.queued_moves)
        self.worker = worker = Worker()
        self.monitor = Monitor(db, scheduler, admission)

        presence = Presence()
        self.players = players = Players(db, clock, random, limits, presence)
        self.editor = editor = RaceEditor(END_STEPS)
        self.races = races = Races(db, clock, editor)

        topic = race_topic(self.bus, db)
        self.timekeeper = Timekeeper(db, clock, scheduler, editor, presence)
        self.writer = Writer(db, clock, limits, scheduler, editor, topic)
        self.seats = Seats(db, clock, limits, scheduler, topic, self.writer, races)
        self.feeds = Feeds(db, scheduler, admission, topic, presence)
        self.sessions = SessionRegistry(db, clock, limits, scheduler, admission, players, presence)
        self.race_sessions = RaceSessions(
            clock=clock,
            limits=limits,
            scheduler=scheduler,
            admission=admission,
            registry=self.sessions,
            message_rates=MessageRates(clock, limits),
            feeds=self.feeds,
            seats=self.seats,
            races=races,
        )

        self.pool = Pool(db, random, scheduler, worker, pool_size)
        self.leaderboards = Leaderboards(db, clock)
        self.replays = Replays(db, admission)
        self.exports = Exports(db)
        self.analyses = Analyses(db, clock, limits, scheduler, worker)
        self.opponents = Opponents(db, clock, scheduler, worker, races, self.seats)
        self.custom_races = CustomRaces(db, clock, random, limits, editor)
        self.daily_unsealer = DailyUnsealer(db, clock, scheduler)
        self.dailies = Dailies(db, clock, random, scheduler, self.pool)
        self.matchmaking = Matchmaking(db, clock, random, scheduler, editor, self.pool)
        self.profiles = Profiles(db, clock)
        self.accounts = Accounts(db, clock, limits, players, races)

    def by_type(self) -> dict[type, object]:
        return {type(service): service for service in vars(self).values()}

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        await self.timekeeper.set_clock()
        async with self.bus.running(), contextlib.aclosing(self.worker), self.monitor.sampling():
            self.scheduler.start()
            try:
                yield
            finally:
                await self.drain()
                await self.scheduler.stop()

    async def drain(self) -> None:
        """Take no more moves, commit and answer those queued, and send every client elsewhere."""
        self.admission.is_closed = self.scheduler.is_draining = True
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(DRAIN_S):
                await self.writer.drained()
        self.feeds.flush()
        self.sessions.close_all()


def create_admin(db: Database, clock: Clock) -> Admin:
    """For the shell's commands, which end races too but run no server."""
    editor = RaceEditor(END_STEPS)
    return Admin(db, editor, clock, Races(db, clock, editor), SCHEMA)
