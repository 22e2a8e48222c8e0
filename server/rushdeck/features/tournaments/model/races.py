"""The races in which a round is played."""

from collections.abc import Sequence

from rushdeck.features.races.model import lifecycle, lobby
from rushdeck.features.races.model.policy import Kind
from rushdeck.features.races.model.race import Race
from rushdeck.features.tournaments.model.tournament import Round, Tournament
from rushdeck.protocol import Player

ONE_TABLE = 100
SMALL_TABLE = 25
"""For a field that needs several. Every move goes to the whole table, so small ones cost less."""
SHORTEST_GAME_S = 10
SHORTEST_COUNTDOWN_MS = 1000


def table_size(tournament: Tournament) -> int:
    return ONE_TABLE if tournament.entrants <= ONE_TABLE else SMALL_TABLE


def table(
    id: str, tournament: Tournament, round: Round, players: Sequence[Player], now: int
) -> Race:
    race = _draft(id, tournament, round, "live_round", len(players), now)
    for player in players:
        lobby.seat_player(race, player, now)
    starts_at = max(round.starts_at or now, now + SHORTEST_COUNTDOWN_MS)
    race.countdown_s = -(-(starts_at - now) // 1000)
    lifecycle.count_down(race, starts_at - race.countdown_s * 1000)
    return race


def attempt(id: str, tournament: Tournament, round: Round, player: Player, now: int) -> Race:
    """It may outlast the window, but not the next round's planned opening."""
    race = _draft(id, tournament, round, "window_round", 1, now)
    upcoming = tournament.upcoming
    if upcoming and upcoming.planned_at and upcoming.planned_at >= (round.closes_at or 0):
        left_s = (upcoming.planned_at - now) // 1000 - race.countdown_s
        race.time_limit_s = max(SHORTEST_GAME_S, min(race.time_limit_s, left_s))
    lobby.seat_player(race, player, now)
    return race


def _draft(id: str, tournament: Tournament, round: Round, kind: Kind, seats: int, now: int) -> Race:
    assert round.deal is not None, "A round is dealt before it opens."
    return Race(
        id=id,
        kind=kind,
        variant=tournament.variant,
        tournament_id=tournament.id,
        round=round.number,
        capacity=seats,
        time_limit_s=round.time_limit_s,
        creator_id=tournament.organiser_id,
        created_at=now,
        active_at=now,
        **round.deal.deal._asdict(),
    )
