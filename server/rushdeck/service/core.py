"""What every part of the service works with."""

from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from random import Random

from rushdeck.domain.identifiers import new_id
from rushdeck.domain.race import Race
from rushdeck.protocol import ErrorCode, Refusal
from rushdeck.service.bus import Broker, Bus
from rushdeck.service.clock import Clock
from rushdeck.service.limits import Limits
from rushdeck.service.race_events import race_topic
from rushdeck.service.rates import RateLimiter
from rushdeck.service.tasks import Job, Tasks
from rushdeck.service.turnstile import Turnstile
from rushdeck.service.writer import Writer
from rushdeck.store.database import Database
from rushdeck.store.editing import RaceEditor

EVENTS_A_REQUEST = 250
"""Reading and playing through this many costs about as much as an ordinary request."""


class Core:
    def __init__(
        self,
        db: Database,
        editor: RaceEditor,
        clock: Clock,
        random: Random,
        limits: Limits,
        broker: Broker | None,
    ) -> None:
        self.db = db
        self.editor = editor
        self.clock = clock
        self.random = random
        self.limits = limits
        self.requests = RateLimiter(
            clock, "requests from this address", limits.requests_per_s, limits.request_burst
        )
        self.turnstile = Turnstile()
        self.tasks = Tasks()
        self.bus = Bus(broker, process_id=new_id(random))
        self.race_topic = race_topic(self.bus, db)
        self.writer = Writer(db, editor, clock, self.race_topic, self.tasks)
        self.jobs: list[Job] = []
        self.resources: list[Callable[[], AbstractAsyncContextManager[object]]] = []
        """Entered when the service starts and left when it stops, such as a worker process."""
        self.draining = False

    def every(self, seconds: float, work: Callable[[], Awaitable[None]]) -> Job:
        self.jobs.append(Job(self.clock, seconds, work))
        return self.jobs[-1]

    async def edit_race(self, race_id: str, edit: Callable[[Race, int], object]) -> Race:
        """Change a race under its lock, commit, and tell its watchers. `edit` gets the time too."""
        return await self.db.write(self.editor.edit, race_id, self.clock.now, edit)

    async def catch_up(self, race_id: str) -> Race:
        """Do what is due in a race, without waiting for a sweep."""
        return await self.edit_race(race_id, lambda race, now: None)

    def charge_for_events(self, address: str, events: int) -> None:
        self.requests.charge(address, events // EVENTS_A_REQUEST)

    def admit_new_work(self) -> None:
        """Under overload, turn away whatever is not a running game."""
        limits = self.limits
        if (
            self.draining
            or self.db.backlog + self.turnstile.waiting > limits.max_backlog
            or self.writer.queued_moves > limits.max_queued_moves // 2
        ):
            message = "The server is too busy for anything new. Try again shortly."
            raise Refusal(ErrorCode.UNAVAILABLE, message, retry_after_s=2)
