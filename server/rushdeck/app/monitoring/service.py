"""The server's own health: whether it can serve, and its metrics."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from typing import Generic, TypeVar

from prometheus_client import REGISTRY, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from rushdeck.app.monitoring.store import Counts, read_counts, try_writing
from rushdeck.infra.db.database import Database, Unavailable
from rushdeck.infra.runtime import metrics
from rushdeck.infra.runtime.admission import Admission
from rushdeck.infra.runtime.scheduler import Scheduler
from rushdeck.protocol import ErrorCode, Refusal
from rushdeck.rules import VARIANTS

T = TypeVar("T")

DATABASE_TIMEOUT_S = 3
SAMPLE_EVERY_S = 0.25
OWN_METRICS = ("rushdeck_", "process_", "python_")
"""A site that mounts Rushdeck shares its registry, and did not ask us to publish the rest."""


class Monitor:
    def __init__(self, db: Database, scheduler: Scheduler, admission: Admission) -> None:
        self._admission = admission
        self._writing = _Probe(scheduler, lambda: db.write_first(try_writing))
        self._counts = _Probe(scheduler, lambda: db.read(read_counts))

    async def check_ready(self) -> None:
        """Refuse unless a move would be stored. A broker is not needed for that."""
        if self._admission.is_closed:
            raise Refusal(ErrorCode.UNAVAILABLE, "The server is shutting down.")
        await self._writing.ask()

    async def report(self) -> bytes:
        """In Prometheus's text format."""
        try:
            counts = await self._counts.ask()
        except Unavailable:
            counts = None
        return generate_latest(_Report(counts))

    @contextlib.asynccontextmanager
    async def sampling(self) -> AsyncIterator[None]:
        sampling = asyncio.create_task(_sample_process())
        try:
            with metrics.workers.track_inprogress():
                yield
        finally:
            sampling.cancel()


async def _sample_process() -> None:
    cpu_s = time.process_time()
    while True:
        due = time.perf_counter() + SAMPLE_EVERY_S
        await asyncio.sleep(SAMPLE_EVERY_S)
        metrics.loop_lag_seconds.observe(max(0, time.perf_counter() - due))
        cpu_s, before_s = time.process_time(), cpu_s
        metrics.cpu_seconds.inc(cpu_s - before_s)
        if metrics.shared:
            with contextlib.suppress(OSError):  # If it lasts, the next scrape reports it.
                metrics.shared.restore()


class _Probe(Generic[T]):
    """A query whose result concurrent callers share, since these routes have no rate limit."""

    def __init__(self, scheduler: Scheduler, query: Callable[[], Awaitable[T]]) -> None:
        self._scheduler, self._query = scheduler, query
        self._asking: asyncio.Task[None] | None = None
        self._answers: list[T] = []

    async def ask(self) -> T:
        if self._asking is None or self._asking.done():
            self._answers = []
            self._asking = self._scheduler.spawn(self._run_query(self._answers))
        answers = self._answers
        await asyncio.wait([self._asking], timeout=DATABASE_TIMEOUT_S)
        if not answers:
            raise Unavailable
        return answers[0]

    async def _run_query(self, answers: list[T]) -> None:
        with contextlib.suppress(Unavailable):
            answers.append(await self._query())


class _Report(Collector):
    def __init__(self, counts: Counts | None) -> None:
        self._counts = counts

    def collect(self) -> Iterator[Metric]:
        if metrics.shared:
            metrics.shared.restore()
            folder = str(metrics.shared.folder)
            found = MultiProcessCollector(None, folder).collect()  # type: ignore[no-untyped-call]
        else:
            found = REGISTRY.collect()
        yield from (metric for metric in found if metric.name.startswith(OWN_METRICS))
        counts = self._counts
        yield GaugeMetricFamily("rushdeck_database_up", "1 if the database answered.", bool(counts))
        if counts:
            races = {"waiting": 0, "running": 0} | counts.live_races
            yield _gauge("rushdeck_races", "Live races in the database.", "status", races)
            deals = dict.fromkeys(VARIANTS, 0) | counts.pooled_deals
            yield _gauge("rushdeck_pool_deals", "Proven deals in stock.", "variant", deals)


def _gauge(name: str, meaning: str, label: str, by_label: dict[str, int]) -> Metric:
    gauge = GaugeMetricFamily(name, meaning, labels=[label])
    for value, count in by_label.items():
        gauge.add_metric([value], count)
    return gauge
