"""Every REST operation."""

from rushdeck.api.routes import (
    accounts,
    analysis,
    daily,
    exports,
    health,
    leaderboards,
    matchmaking,
    players,
    profiles,
    races,
    replays,
)

_AREAS = (
    races,
    replays,
    analysis,
    matchmaking,
    players,
    accounts,
    profiles,
    exports,
    daily,
    leaderboards,
    health,
)
OPERATIONS = [operation for area in _AREAS for operation in area.routes.operations]
