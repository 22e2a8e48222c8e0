"""Every feature's tables. Times of day are Unix milliseconds. A change needs a migration."""

from rushdeck.features.analysis import tables as analyses
from rushdeck.features.daily import tables as attempts
from rushdeck.features.deals import tables as deals
from rushdeck.features.leaderboards import tables as boards
from rushdeck.features.matchmaking import tables as queue
from rushdeck.features.players import tables as players
from rushdeck.features.races import tables as races
from rushdeck.features.ratings import tables as ratings
from rushdeck.infra.db.schema import Schema, metadata

# Importing a feature's tables is what adds them to `metadata`.
_MODULES = (players, deals, races, ratings, boards, analyses, attempts, queue)

SCHEMA: Schema = metadata
