"""Every REST operation, in the order in which the specification lists them."""

from rushdeck.app.monitoring.routes import routes as health
from rushdeck.features.accounts.routes import routes as accounts
from rushdeck.features.analysis.routes import routes as analysis
from rushdeck.features.clubs.routes import routes as clubs
from rushdeck.features.custom_races.routes import rematch_routes as rematches
from rushdeck.features.custom_races.routes import routes as custom_races
from rushdeck.features.daily.routes.challenges import routes as daily
from rushdeck.features.daily.routes.export import routes as daily_export
from rushdeck.features.daily.routes.leaderboard import routes as daily_leaderboard
from rushdeck.features.deals.routes import routes as variants
from rushdeck.features.hints.routes import routes as hints
from rushdeck.features.inbox.routes import routes as inbox
from rushdeck.features.invitations.routes import race_routes as joining
from rushdeck.features.invitations.routes import routes as invitations
from rushdeck.features.leaderboards.routes import routes as leaderboards
from rushdeck.features.live.routes.moves import routes as moves
from rushdeck.features.matchmaking.routes import routes as matchmaking
from rushdeck.features.moderation.routes.actions import routes as moderating
from rushdeck.features.moderation.routes.lookup import routes as lookup
from rushdeck.features.players.routes import routes as players
from rushdeck.features.profiles.routes import routes as profiles
from rushdeck.features.public_races.routes import routes as public_races
from rushdeck.features.races.routes import routes as races
from rushdeck.features.replays.routes.exports import routes as exports
from rushdeck.features.replays.routes.replays import routes as replays
from rushdeck.features.reports.routes import routes as reports
from rushdeck.features.tournaments.routes.entering import routes as tournaments
from rushdeck.features.tournaments.routes.organising import routes as organising
from rushdeck.features.tournaments.routes.results import routes as standings

_ROUTES = (
    custom_races,
    joining,
    races,
    rematches,
    public_races,
    inbox,
    invitations,
    moves,
    hints,
    replays,
    analysis,
    matchmaking,
    players,
    variants,
    accounts,
    clubs,
    profiles,
    exports,
    daily_export,
    daily,
    daily_leaderboard,
    leaderboards,
    tournaments,
    organising,
    standings,
    reports,
    lookup,
    moderating,
    health,
)
OPERATIONS = [operation for routes in _ROUTES for operation in routes.operations]
