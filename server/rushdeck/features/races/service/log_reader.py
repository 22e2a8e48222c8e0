"""Reading logs in short steps. SQLite's reader threads take the GIL from the event loop."""

from collections.abc import Mapping

from rushdeck.features.races.store.event_log import Span, read_spans
from rushdeck.infra.common.batches import batches_by_weight
from rushdeck.infra.db.database import Database
from rushdeck.protocol import Event

EVENTS_PER_STEP = 600


async def read_in_steps(
    db: Database, lengths: Mapping[int, int], after: int = 0
) -> dict[int, list[Event]]:
    """Each seat's events after `after`, up to its length. Both mappings are by seat id."""
    spans = [
        Span(seat_id, start, min(start + EVENTS_PER_STEP, last))
        for seat_id, last in lengths.items()
        for start in range(after, last, EVENTS_PER_STEP)
    ]
    logs: dict[int, list[Event]] = {seat_id: [] for seat_id in lengths}
    for step in batches_by_weight(spans, lambda span: span.last - span.after, EVENTS_PER_STEP):
        await db.give_way()
        for span, events in zip(step, await db.read(read_spans, step), strict=True):
            logs[span.seat_id] += events
    return logs
