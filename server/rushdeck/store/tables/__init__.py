"""Every table. Times of day are Unix milliseconds. A change here needs a migration."""

from rushdeck.store.tables import boards, deals, players, races
from rushdeck.store.tables.base import metadata

__all__ = ["boards", "deals", "metadata", "players", "races"]
