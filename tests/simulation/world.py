"""All that one seed decides: the disk, the processes, the weather, and a record of the run."""

import asyncio
import contextlib
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime
from random import Random

import msgspec

from rushdeck.infra.common.times import to_unix_ms
from rushdeck.infra.db.database import Unavailable
from rushdeck.infra.runtime.json_stream import JsonStream
from rushdeck.infra.runtime.limits import Limits
from rushdeck.protocol import ErrorCode, Player, Refusal
from tests.simulation.cluster import PlantedFault, Process
from tests.simulation.disk import Disk
from tests.simulation.weather import Weather

MIDNIGHT_MS = to_unix_ms(datetime(2026, 3, 11, tzinfo=UTC))
TIGHT_LIMITS = Limits(
    messages_per_s=20, message_burst=15, max_unanswered=12, max_queued_moves=6, max_backlog=4
)


@dataclass
class Call:
    """A request. `answer` stays None if the process died first."""

    race_id: str | None
    player: Player | None
    move: object
    facts_before: dict
    facts: dict | None = None
    rounds: dict | None = None
    answer: object = None
    at_s: float = 0


class World:
    def __init__(self, seed):
        self.random = random = Random(seed)
        self.loop = asyncio.get_running_loop()
        self.disk = Disk(self.loop.time)
        self.weather = Weather.drawn(random)
        self.size = random.choice([1, 1, 1, 2, 2, 2, 2, 3])
        self.limits = TIGHT_LIMITS if random.random() < 0.1 else Limits()
        self.processes = []
        """Those that are serving."""
        self.links, self.calls, self.trace, self.tasks = [], [], [], []
        self.inbox_links = []
        self.tally = Counter()
        self.ever_locked, self.ever_faulty = set(), set()
        """The ids of races that a fault was aimed at."""
        self._skipped_ms = 0
        self._epoch_ms = MIDNIGHT_MS - random.choice([2000, 7_200_000])

    def elapsed_ms(self):
        return self._skipped_ms + int(self.loop.time() * 1000)

    def now_ms(self):
        """The database's time of day."""
        return self._epoch_ms + self.elapsed_ms()

    def skip(self, seconds):
        """Let time pass at once, as if every process had been frozen."""
        self.log("the clock skips", seconds)
        self._skipped_ms += seconds * 1000

    def log(self, *what):
        self.trace.append((self.loop.time(), *what))

    def strikes(self, fault):
        chance = self.weather.chances[fault]
        if not chance or self.random.random() >= chance:
            return False
        self.log(fault)
        self.tally[fault] += 1
        return True

    def spawn(self, work):
        self.tasks.append(self.loop.create_task(work))
        return self.tasks[-1]

    async def pause(self, longest_s):
        await asyncio.sleep(self.random.uniform(0, longest_s))

    async def start_process(self, after_s=0):
        await asyncio.sleep(after_s)
        while True:
            with contextlib.suppress(Unavailable):  # It could not start, so it is started again.
                return await Process(self).run()

    async def trouble_processes(self):
        while True:
            await asyncio.sleep(0.5)
            if self.strikes("clock steps"):
                self._epoch_ms += self.random.choice([-600_000, 600_000])
            if self.size > 1 and self.processes and self.disk.facts:
                self._perhaps_freeze(self.random.choice(self.processes))
            if self.strikes("outage"):
                for process in list(self.processes):
                    self._replace(process, Process.crash)
                self.skip(self.random.choice([40, 130]))
            elif self.processes and self.strikes("process crashes"):
                self._replace(self.random.choice(self.processes), Process.crash)
            elif self.processes and self.strikes("process restarts"):
                self._replace(self.random.choice(self.processes), Process.stop)

    async def request(self, who, ask, race_id=None, move=None):
        """Call `ask(services)` on some process, as a route does. None unless it succeeded."""
        await self.pause(self.weather.network_delay_s)
        if not self.processes:
            return None
        process = self.random.choice(self.processes)
        call = Call(race_id, who and who.player, move, self.disk.facts, at_s=self.loop.time())
        self.calls.append(call)
        process.requests.append(self.spawn(self._serve(process, who, ask, call)))
        await asyncio.wait(process.requests[-1:])
        return None if isinstance(call.answer, Refusal) else call.answer

    async def _serve(self, process, who, ask, call):
        try:
            if who:
                await process.services.players.authenticate(who.token)
            answer = await ask(process.services)
            if isinstance(answer, JsonStream):
                answer = msgspec.json.decode(await answer.join())
        except Refusal as refusal:
            answer = refusal
        except PlantedFault:
            answer = Refusal(ErrorCode.INTERNAL, "A planted fault.")
        if not process.has_crashed:
            call.answer, call.facts, call.rounds = answer, self.disk.facts, self.disk.rounds
            self.log("request of", who and who.player.name, call.move, answer)

    def _perhaps_freeze(self, process):
        if self.strikes("process freezes with a race locked"):
            race_id, frozen_s = (
                self.random.choice(sorted(self.disk.facts)),
                self.random.uniform(0, 2),
            )
            self.ever_locked.add(race_id)
            process.db.frozen_until_s = self.disk.locked_until_s[race_id] = (
                self.loop.time() + frozen_s
            )

    def _replace(self, process, end):
        end(process)
        self.spawn(self._succeed(process))

    async def _succeed(self, process):
        if self.size == 1:  # With no broker, two processes must not overlap.
            while not process.db.is_cut_off:
                await asyncio.sleep(0.1)
        await self.start_process(after_s=self.random.uniform(0, 0.4))
