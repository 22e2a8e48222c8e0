"""Every feature's tables. Times of day are Unix milliseconds. A change needs a migration."""

from rushdeck.store.tables import analyses, attempts, boards, deals, players, queue, races, ratings
from rushdeck.store.tables.base import Schema, metadata

# Importing a feature's tables is what adds them to `metadata`.
_MODULES = (players, deals, races, ratings, boards, analyses, attempts, queue)

SCHEMA: Schema = metadata
