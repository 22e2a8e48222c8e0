"""One run: a storm, a calm, the end of every race, and the checks."""

import asyncio
import contextlib
import logging
import traceback
from collections import Counter
from dataclasses import dataclass, field
from unittest.mock import patch

from rushdeck.features.inbox.service.inbox_feed import POLL_S
from rushdeck.features.races.model import attendance, hosting
from tests.simulation import checks, rounds, tournament_story
from tests.simulation.cluster import PlantedFault
from tests.simulation.inboxes import check_inboxes
from tests.simulation.loop import VirtualLoop
from tests.simulation.stories import Stories
from tests.simulation.template import template
from tests.simulation.truth import Broken, read_truth, require
from tests.simulation.world import World

STORM_S = 3.5
CATCH_UP_S = 1.2
"""Sweeps come once a second."""
TWO_DAYS_S = 2 * 86_400


@dataclass
class Outcome:
    seed: int
    failure: str | None = None
    trace: list = field(default_factory=list)
    tally: Counter = field(default_factory=Counter)

    def trace_lines(self):
        for at_s, *what in self.trace:
            parts = (part.decode() if isinstance(part, bytes) else str(part) for part in what)
            yield f"{at_s:8.4f} {' '.join(parts)}"

    @property
    def report(self):
        repeat = f"scripts/simulate --first {self.seed} --count 1 --trace"
        return f"Seed {self.seed} fails. Repeat it with `{repeat}`.\n{self.failure}"


def simulate(seed):
    template()
    outcome = Outcome(seed)
    with _short_waits(), tournament_story.short_rounds(), _logged_tracebacks() as tracebacks:
        try:
            with asyncio.Runner(loop_factory=VirtualLoop) as runner:
                runner.run(_run(outcome))
        except Broken as broken:
            outcome.failure = str(broken)
        except Exception:  # noqa: BLE001 - whatever it is, its seed must be reported
            outcome.failure = traceback.format_exc()
    if tracebacks:
        outcome.failure = "\n".join([tracebacks[0], outcome.failure or ""])
    return outcome


async def _run(outcome):
    world = World(outcome.seed)
    outcome.trace, outcome.tally = world.trace, world.tally
    stories = Stories(world)
    async with asyncio.timeout(600):
        await _storm(world, stories, is_tournament=outcome.seed % 6 == 5)
        await _calm(world, stories)
        await _end(world)
    for task in world.tasks:
        if not task.cancelled():
            task.result()
    checks.check_record(world)


async def _storm(world, stories, *, is_tournament):
    for _ in range(world.size):
        world.spawn(world.start_process())
    trouble = world.spawn(world.trouble_processes())
    stories.begin(is_tournament=is_tournament)
    await asyncio.sleep(tournament_story.DURATION_S if is_tournament else STORM_S)
    for task in [trouble, *stories.tasks]:
        task.cancel()


async def _calm(world, stories):
    world.log("the faults stop")
    world.weather.clear()
    while len(world.processes) < world.size:
        await asyncio.sleep(0.1)
    await asyncio.gather(*(device.connect() for device in stories.devices))
    while world.disk.is_disturbed or any(process.db.backlog for process in world.processes):
        await asyncio.sleep(0.05)
    earlier = world.disk.facts
    inboxes = world.spawn(check_inboxes(world, stories.inboxes, CATCH_UP_S))
    await asyncio.sleep(CATCH_UP_S)
    checks.check_caught_up(world, earlier)
    await inboxes
    world.skip(TWO_DAYS_S)
    await asyncio.sleep(CATCH_UP_S)
    if world.disk.rounds:
        await asyncio.sleep(CATCH_UP_S)  # Their sweep comes after that of their races.
    checks.check_caught_up(world, world.disk.facts)
    await check_inboxes(world, stories.inboxes, POLL_S + 0.1)
    if world.disk.rounds:
        await rounds.check_standings(world, read_truth(world.disk.sql))


async def _end(world):
    for link in world.links + world.inbox_links:
        link.cut(noticed_after_s=0)
    await asyncio.sleep(0.02)
    world.skip(60)
    for process in list(world.processes):
        await process.services.scheduler.run_jobs_now()
        require(not process.leftovers(), "A process still holds", process.leftovers())
        process.stop()
    await asyncio.wait(world.tasks)


@contextlib.contextmanager
def _short_waits():
    """So that seats can be claimed, and hosts replaced, within a storm."""
    with patch.object(attendance, "AWAY_MS", 500), patch.object(hosting, "HOST_AWAY_MS", 1000):
        yield


@contextlib.contextmanager
def _logged_tracebacks():
    """A fault in a background task shows only in the log."""
    tracebacks = []

    class Collector(logging.Handler):
        def emit(self, record):
            is_fault = record.exc_info and not isinstance(record.exc_info[1], PlantedFault)
            if is_fault or record.name == "asyncio":
                tracebacks.append(self.format(record))

    collector = Collector(logging.WARNING)
    logging.root.addHandler(collector)
    try:
        yield tracebacks
    finally:
        logging.root.removeHandler(collector)
