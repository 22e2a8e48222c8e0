"""What is sent about a day's challenge."""

from datetime import date

from rushdeck.features.races.model import seal
from rushdeck.features.races.model.seal import SharedDeal
from rushdeck.infra.common.days import closes_at
from rushdeck.infra.common.times import to_datetime
from rushdeck.protocol import Daily, Entry, Race


def daily_view(
    day: date, shared: SharedDeal, entries: int, winner: Entry | None, attempt: Race | None
) -> Daily:
    """`attempt` is the viewer's own."""
    deal = seal.disclose_shared(shared)
    return Daily(
        day=day,
        variant=shared.variant,
        commitment=deal.commitment,
        closes_at=to_datetime(closes_at(day)),
        seed=deal.seed,
        solution=deal.solution,
        difficulty=shared.deal.difficulty,
        entries=entries,
        winner=winner,
        attempt=attempt,
    )
