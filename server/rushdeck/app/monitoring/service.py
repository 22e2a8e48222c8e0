"""The server's own health: whether it can serve, and its metrics."""

import asyncio
import contextlib
import os
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from typing import Generic, TypeVar

from prometheus_client import REGISTRY, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from rushdeck.app.monitoring.store import Census, take_census, try_writing
from rushdeck.infra.db.database import Database, Unavailable
from rushdeck.infra.runtime import metrics
from rushdeck.infra.runtime.admission import Admission
from rushdeck.infra.runtime.scheduler import Scheduler
from rushdeck.protocol import ErrorCode, Refusal
from rushdeck.rules import VARIANTS

T = TypeVar("T")

SHARED_METRICS_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"
"""Names the folder in which workers keep their metrics, so that any one can report for all."""
DATABASE_PATIENCE_S = 3
SAMPLE_EVERY_S = 0.25


class Monitor:
    def __init__(self, db: Database, scheduler: Scheduler, admission: Admission) -> None:
        self._admission = admission
        self._writing = _Probe(scheduler, lambda: db.write_first(try_writing))
        self._census = _Probe(scheduler, lambda: db.read(take_census))

    async def check_ready(self) -> None:
        """Refuse unless a move would be stored. A broker is not needed for that."""
        if self._admission.is_closed:
            raise Refusal(ErrorCode.UNAVAILABLE, "The server is shutting down.")
        await self._writing.ask()

    async def report(self) -> bytes:
        """In Prometheus's text format."""
        try:
            census = await self._census.ask()
        except Unavailable:
            census = None
        return generate_latest(_Report(census))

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


class _Probe(Generic[T]):
    """A question to the database. Askers share an answer, since these routes have no rate limit."""

    def __init__(self, scheduler: Scheduler, query: Callable[[], Awaitable[T]]) -> None:
        self._scheduler, self._query = scheduler, query
        self._asking: asyncio.Task[None] | None = None
        self._answers: list[T] = []

    async def ask(self) -> T:
        if self._asking is None or self._asking.done():
            self._answers = []
            self._asking = self._scheduler.spawn(self._find_out(self._answers))
        answers = self._answers
        await asyncio.wait([self._asking], timeout=DATABASE_PATIENCE_S)
        if not answers:
            raise Unavailable
        return answers[0]

    async def _find_out(self, answers: list[T]) -> None:
        with contextlib.suppress(Unavailable):
            answers.append(await self._query())


class _Report(Collector):
    def __init__(self, census: Census | None) -> None:
        self._census = census

    def collect(self) -> Iterator[Metric]:
        if folder := os.environ.get(SHARED_METRICS_VARIABLE):
            yield from MultiProcessCollector(None, folder).collect()  # type: ignore[no-untyped-call]
        else:
            yield from REGISTRY.collect()
        census = self._census
        yield GaugeMetricFamily("rushdeck_database_up", "1 if the database answered.", bool(census))
        if census:
            races = {"waiting": 0, "running": 0} | census.live_races
            yield _gauge("rushdeck_races", "Live races in the database.", "status", races)
            deals = dict.fromkeys(VARIANTS, 0) | census.pooled_deals
            yield _gauge("rushdeck_pool_deals", "Proven deals in stock.", "variant", deals)


def _gauge(name: str, meaning: str, label: str, counts: dict[str, int]) -> Metric:
    gauge = GaugeMetricFamily(name, meaning, labels=[label])
    for value, count in counts.items():
        gauge.add_metric([value], count)
    return gauge
