"""Every REST operation, in the order in which the specification lists them."""

from rushdeck.api.routes.accounts import routes as accounts
from rushdeck.api.routes.analysis import routes as analysis
from rushdeck.api.routes.custom_races import rematch_routes as rematches
from rushdeck.api.routes.custom_races import routes as custom_races
from rushdeck.api.routes.daily import routes as daily
from rushdeck.api.routes.daily_export import routes as daily_export
from rushdeck.api.routes.daily_leaderboard import routes as daily_leaderboard
from rushdeck.api.routes.exports import routes as exports
from rushdeck.api.routes.health import routes as health
from rushdeck.api.routes.leaderboards import routes as leaderboards
from rushdeck.api.routes.matchmaking import routes as matchmaking
from rushdeck.api.routes.moves import routes as moves
from rushdeck.api.routes.players import routes as players
from rushdeck.api.routes.profiles import routes as profiles
from rushdeck.api.routes.races import routes as races
from rushdeck.api.routes.replays import routes as replays
from rushdeck.api.routes.variants import routes as variants

_ROUTES = (
    custom_races,
    races,
    rematches,
    moves,
    replays,
    analysis,
    matchmaking,
    players,
    variants,
    accounts,
    profiles,
    exports,
    daily_export,
    daily,
    daily_leaderboard,
    leaderboards,
    health,
)
OPERATIONS = [operation for routes in _ROUTES for operation in routes.operations]
