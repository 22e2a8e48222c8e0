"""Every feature's tables. Times of day are Unix milliseconds. A change needs a migration."""

from rushdeck.features.analysis import tables as analysis
from rushdeck.features.audit import tables as audit
from rushdeck.features.clubs import tables as clubs
from rushdeck.features.connections import tables as connections
from rushdeck.features.daily import tables as daily
from rushdeck.features.deals import tables as deals
from rushdeck.features.fairplay import tables as fairplay
from rushdeck.features.invitations import tables as invitations
from rushdeck.features.leaderboards import tables as leaderboards
from rushdeck.features.live import tables as live
from rushdeck.features.matchmaking import tables as matchmaking
from rushdeck.features.players import tables as players
from rushdeck.features.races import tables as races
from rushdeck.features.ratings import tables as ratings
from rushdeck.features.reports import tables as reports
from rushdeck.features.tournaments import tables as tournaments
from rushdeck.infra.db.schema import Schema, metadata

# Importing a feature's tables is what adds them to `metadata`. This keeps the imports in use.
_MODULES = (
    players,
    deals,
    races,
    live,
    ratings,
    fairplay,
    leaderboards,
    analysis,
    daily,
    matchmaking,
    connections,
    invitations,
    clubs,
    tournaments,
    reports,
    audit,
)

SCHEMA: Schema = metadata
