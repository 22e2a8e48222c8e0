"""Server processes that start, stop and crash, and the broker between them."""

import asyncio
import contextlib
from dataclasses import replace
from random import Random

from rushdeck.app.race_end_steps import END_STEPS
from rushdeck.app.wiring import Services
from rushdeck.features.opponents.cpu_jobs import plan_bot_game
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.cpu_worker.parent import CpuWorkerUnavailable
from rushdeck.protocol import Event
from tests.simulation.disk import FlakyDatabase


class PlantedFault(Exception):
    """A bug in an end step. Its traceback is expected in the log."""


class WorldClock(Clock):
    def __init__(self, world):
        self._world = world
        super().__init__()

    def elapsed_ms(self):
        return self._world.elapsed_ms()

    def reference_ms(self, database_offset_ms):
        return self._world.now_ms() + database_offset_ms


class LossyBroker:
    """One process's connection to a broker that drops, doubles and reorders."""

    def __init__(self, world):
        self._world = world
        self._deliver = None
        self.channels = set()
        self.is_cut_off = False

    @contextlib.asynccontextmanager
    async def running(self, deliver):
        self._deliver = deliver
        yield
        self.is_cut_off = True

    async def subscribe(self, channel):
        self.channels.add(channel)
        await asyncio.sleep(self._world.random.uniform(0, 0.01))

    def unsubscribe(self, channel):
        self.channels.discard(channel)

    def publish(self, channel, payload):
        world = self._world
        for process in [] if self.is_cut_off else world.processes:
            if channel in process.broker.channels and not world.strikes("broker drops"):
                for _ in range(1 + world.strikes("broker doubles")):
                    delay_s = world.random.uniform(0, 0.4 if world.strikes("broker lags") else 0.01)
                    world.loop.call_later(delay_s, process.broker._receive, channel, payload)

    def _receive(self, channel, payload):
        if channel in self.channels and not self.is_cut_off:
            self._deliver(channel, payload)


class Process:
    """A crash cuts the process off from everything at once. What it does next, nobody can see."""

    def __init__(self, world):
        self._world = world
        self.db = FlakyDatabase(world)
        self.broker = LossyBroker(world) if world.size > 1 else None
        self.services = Services(
            self.db,
            limits=world.limits,
            broker=self.broker,
            clock=WorldClock(world),
            random=Random(world.random.getrandbits(64)),
            pool_size=0,
            end_steps=replace(END_STEPS, after_race=[*END_STEPS.after_race, self._perhaps_throw]),
        )
        self.services.cpu_worker.call = self._stand_in_for_the_solver
        self.links = []
        self.requests = []
        self.has_crashed = False
        self._stopping = asyncio.Event()

    async def run(self):
        async with self.services.running():
            self._world.processes.append(self)
            await self._stopping.wait()
        await self.db.aclose()
        for request in self.requests:
            request.cancel()

    def stop(self):
        self._world.processes.remove(self)
        self._stopping.set()

    def crash(self):
        self.has_crashed = self.db.is_cut_off = True
        if self.broker:
            self.broker.is_cut_off = True
        for link in self.links:
            link.cut(noticed_after_s=0)
        self.stop()

    def leftovers(self):
        """What the process still holds, which should be nothing once every client has gone."""
        services = self.services
        held = {
            "sessions": len(services.sessions),
            "feeds": len(services.feeds),
            "inboxes": len(services.inbox_feed),
            "seats": len(services.seats),
            "queued moves": services.writer.queued_moves,
            "subscriptions": len(self.broker.channels) if self.broker else 0,
            "tasks": len(services.scheduler.tasks),
        }
        return {what: count for what, count in held.items() if count}

    def _perhaps_throw(self, conn, race):
        if self._world.strikes("end step throws"):
            self._world.ever_faulty.add(race.id)
            raise PlantedFault

    async def _stand_in_for_the_solver(self, work, *arguments, client=""):
        """It proves no deals, and its bots are quick enough to finish within a run."""
        await self._world.pause(0.1)
        if work is not plan_bot_game:
            raise CpuWorkerUnavailable
        return [Event(n, 250 * n, move) for n, move in enumerate([*"ddddddd", "resign"], 1)]
