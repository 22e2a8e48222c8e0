"""Every service of one process: what each depends on, and how they start and stop."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from random import Random, SystemRandom

from rushdeck.app.monitoring.service import Monitor
from rushdeck.app.race_end_steps import END_STEPS
from rushdeck.app.schema import SCHEMA
from rushdeck.features.accounts.service.accounts import Accounts
from rushdeck.features.accounts.service.codes import Codes
from rushdeck.features.accounts.service.external_users import ExternalUsers
from rushdeck.features.analysis.service import Analyses
from rushdeck.features.clubs.service import Clubs
from rushdeck.features.connections.service.connections import Connections
from rushdeck.features.connections.service.lease_expiry import LeaseExpiry
from rushdeck.features.custom_races.service import CustomRaces
from rushdeck.features.daily.service.challenges import Dailies
from rushdeck.features.daily.service.unseal_seed import DailyUnsealer
from rushdeck.features.deals.service.pool_filler import DEFAULT_POOL_SIZE, PoolFiller
from rushdeck.features.fairplay.service import Examiner
from rushdeck.features.hints.service import Hints
from rushdeck.features.inbox.service.inbox_feed import InboxFeed
from rushdeck.features.inbox.service.inboxes import Inboxes
from rushdeck.features.inbox.service.session import InboxSessions
from rushdeck.features.invitations.service import Invitations
from rushdeck.features.leaderboards.service import Leaderboards
from rushdeck.features.live.service.checkpointer import Checkpointer
from rushdeck.features.live.service.feed_registry import FeedRegistry
from rushdeck.features.live.service.move_writer import MoveWriter
from rushdeck.features.live.service.race_topic import race_topic
from rushdeck.features.live.service.seat_cache import SeatCache
from rushdeck.features.live.service.session import RaceSessions
from rushdeck.features.live.service.session_registry import SessionRegistry
from rushdeck.features.matchmaking.service import Matchmaking
from rushdeck.features.moderation.service.admin import Admin
from rushdeck.features.moderation.service.console import Console
from rushdeck.features.moderation.service.follow_ups import FollowUps
from rushdeck.features.moderation.service.lookup import Lookup
from rushdeck.features.moderation.service.sweep import ModerationSweep
from rushdeck.features.opponents.service.opponents import Opponents
from rushdeck.features.players.service.players import Players
from rushdeck.features.players.service.presence import Presence
from rushdeck.features.profiles.service import Profiles
from rushdeck.features.public_races.service import PublicRaces
from rushdeck.features.races.service.deadlines import Deadlines
from rushdeck.features.races.service.heartbeat import Heartbeat, set_clock
from rushdeck.features.races.service.races import Races
from rushdeck.features.races.store.write import EndSteps, RaceEditor
from rushdeck.features.replays.service.exports import Exports
from rushdeck.features.replays.service.logs import EncodedLogs
from rushdeck.features.replays.service.replays import Replays
from rushdeck.features.reports.service import Reports
from rushdeck.features.tournaments.service.club_departures import ClubDepartures
from rushdeck.features.tournaments.service.commentary import Commentary
from rushdeck.features.tournaments.service.dealer import Dealer
from rushdeck.features.tournaments.service.departures import TournamentDepartures
from rushdeck.features.tournaments.service.entering import Tournaments
from rushdeck.features.tournaments.service.league import Leagues
from rushdeck.features.tournaments.service.organising import Organising
from rushdeck.features.tournaments.service.standings import Standings
from rushdeck.features.tournaments.service.sweep import RoundSweep
from rushdeck.infra.common.identifiers import new_id
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime.admission import Admission
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.cpu_worker.parent import CpuWorker
from rushdeck.infra.runtime.limits import Limits
from rushdeck.infra.runtime.pubsub.bus import Broker, Bus
from rushdeck.infra.runtime.rate_limits import MessageRates
from rushdeck.infra.runtime.scheduler import Scheduler
from rushdeck.protocol import Site

DRAIN_S = 3


class Services:
    """A route's handler can ask for any attribute, by its type."""

    def __init__(
        self,
        db: Database,
        *,
        limits: Limits | None = None,
        broker: Broker | None = None,
        clock: Clock | None = None,
        random: Random | None = None,
        pool_size: int = DEFAULT_POOL_SIZE,
        chosen_seed: str | None = None,
        end_steps: EndSteps = END_STEPS,
        site: Site | None = None,
    ) -> None:
        limits, clock, random = limits or Limits(), clock or Clock(), random or SystemRandom()
        self.db, self.clock, self.limits = db, clock, limits
        self.scheduler = scheduler = Scheduler(clock)
        self.bus = Bus(broker, process_id=new_id(random))
        self.admission = admission = Admission(db, clock, limits, scheduler, lambda: self.writer)
        self.cpu_worker = cpu_worker = CpuWorker()
        self.monitor = Monitor(db, scheduler, admission)

        self.site = site = site or Site()
        presence = Presence()
        self.players = players = Players(db, clock, random, limits, scheduler, presence, site)
        self.editor = editor = RaceEditor(end_steps, clock.read)
        self.races = races = Races(db, clock, editor)
        self.connections = connections = Connections(db, clock, scheduler, editor, races)
        self.lease_expiry = LeaseExpiry(db, clock, scheduler, editor)

        topic = race_topic(self.bus, db)
        heartbeat = Heartbeat(db, clock, scheduler, presence)
        self.deadlines = Deadlines(db, clock, scheduler, editor, heartbeat)
        self.writer = MoveWriter(db, clock, limits, scheduler, editor, topic)
        self.seats = SeatCache(db, clock, limits, scheduler, topic, self.writer, races)
        Checkpointer(db, scheduler, self.seats)
        self.feeds = FeedRegistry(db, scheduler, topic, presence)
        self.sessions = SessionRegistry(db, clock, limits, scheduler, admission, players, presence)
        message_rates = MessageRates(clock, limits)
        self.race_sessions = RaceSessions(
            clock=clock,
            limits=limits,
            scheduler=scheduler,
            admission=admission,
            registry=self.sessions,
            message_rates=message_rates,
            feeds=self.feeds,
            seats=self.seats,
            races=races,
            connections=connections,
        )

        self.pool = PoolFiller(db, random, scheduler, cpu_worker, pool_size, chosen_seed)
        self.clubs = Clubs(db, clock, random, limits)
        self.leaderboards = Leaderboards(db, clock)
        logs = EncodedLogs(db)
        self.replays = Replays(db, logs)
        self.exports = Exports(db, logs)
        self.analyses = Analyses(db, clock, limits, scheduler, cpu_worker)
        self.examiner = Examiner(db, clock, scheduler, cpu_worker)
        self.opponents = Opponents(db, clock, scheduler, cpu_worker, races, self.seats, self.writer)
        self.hints = Hints(db, cpu_worker, races, self.seats)
        self.invitations = Invitations(db, clock, limits, editor, races)
        self.custom_races = CustomRaces(
            db, clock, random, limits, editor, races, self.invitations, chosen_seed
        )
        self.daily_unsealer = DailyUnsealer(db, clock, scheduler)
        self.dailies = Dailies(db, clock, random, scheduler, editor, self.pool, self.exports)
        self.matchmaking = Matchmaking(db, clock, random, scheduler, editor, self.pool, connections)
        self.public_races = PublicRaces(db, clock, scheduler)

        self.dealer = dealer = Dealer(db, clock, scheduler, self.pool)
        self.round_sweep = sweep = RoundSweep(db, clock, random, scheduler, editor)
        self.tournaments = Tournaments(db, clock, random, limits, editor, self.exports)
        self.organising = Organising(db, clock, random, limits, editor, dealer, sweep)
        self.standings, self.leagues = Standings(db, clock), Leagues(db, clock)
        self.commentary = Commentary(db)
        self.club_departures = ClubDepartures(db, clock, scheduler, editor)
        departures = TournamentDepartures(db, clock, editor)

        self.profiles = Profiles(db, clock)
        self.codes = codes = Codes(db, clock, random, limits, scheduler, players)
        self.external_users = ExternalUsers(db, clock, random, limits, players)
        self.accounts = Accounts(
            db, clock, limits, players, codes, races, self.exports, self.matchmaking, departures
        )

        follow_ups = FollowUps(db, clock, editor, races)
        self.reports, self.lookup = Reports(db, clock, limits), Lookup(db, clock)
        self.console = Console(db, clock, scheduler, editor, self.replays, follow_ups)
        self.moderation_sweep = ModerationSweep(db, clock, scheduler, follow_ups)

        self.inboxes, self.inbox_feed = Inboxes(db), InboxFeed(db, clock, scheduler)
        self.inbox_sessions = InboxSessions(
            clock=clock,
            limits=limits,
            scheduler=scheduler,
            admission=admission,
            registry=self.sessions,
            message_rates=message_rates,
            connections=connections,
            inboxes=self.inboxes,
            feed=self.inbox_feed,
        )

    def by_type(self) -> dict[type, object]:
        return {type(service): service for service in vars(self).values()}

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        await set_clock(self.db, self.clock)
        async with (
            self.bus.running(),
            contextlib.aclosing(self.cpu_worker),
            self.monitor.sampling(),
        ):
            self.scheduler.start()
            try:
                yield
            finally:
                await self.drain()
                await self.scheduler.stop()

    async def drain(self) -> None:
        """Take no more moves, commit and answer those queued, and send every client elsewhere."""
        self.scheduler.is_draining = True
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(DRAIN_S):
                await self.writer.drained()
        self.feeds.flush()
        self.sessions.close_all()


def create_admin(db: Database, clock: Clock) -> Admin:
    """For the shell's commands, which end races too but run no server."""
    editor = RaceEditor(END_STEPS, clock.read)
    return Admin(db, editor, clock, Races(db, clock, editor), SCHEMA)
