"""What is sent about a tournament. A round's deal goes through the seal."""

from typing import NamedTuple

from msgspec.structs import asdict

from rushdeck import protocol
from rushdeck.features.races.model import seal
from rushdeck.features.races.model.views import moment
from rushdeck.features.tournaments.model.repeats import repeat_of
from rushdeck.features.tournaments.model.tournament import Round, Tournament
from rushdeck.infra.common.times import to_datetime


class Details(NamedTuple):
    """What a tournament's page shows beside its own row and its rounds."""

    club_name: str | None
    current: str | None
    announcements: list[protocol.Announcement]
    commentators: list[protocol.Commentator]
    entry: protocol.Entrant | None
    games: list[protocol.OwnGame]
    can_organise: bool


def summary(
    tournament: Tournament, organiser: protocol.Player, opens_at: int | None, round_count: int
) -> protocol.TournamentSummary:
    return protocol.TournamentSummary(
        id=tournament.id,
        name=tournament.name,
        variant=tournament.variant,
        organiser=organiser,
        status=tournament.status,
        opens_at=moment(opens_at),
        round_count=round_count,
        entrants=tournament.entrants,
        club=tournament.club_id,
        listed=tournament.listed,
        approval=tournament.approval,
        repeat=repeat_of(tournament),
    )


def whole(
    tournament: Tournament, organiser: protocol.Player, details: Details, now: int
) -> protocol.Tournament:
    rounds = tournament.rounds
    return protocol.Tournament(
        **asdict(summary(tournament, organiser, rounds[0].opens_at, len(rounds))),
        **details._asdict(),
        rounds=[_round(round, now) for round in rounds],
        break_s=tournament.break_s,
        drop_worst=tournament.drop_worst,
        previous=tournament.previous_id,
        next=tournament.next_id,
        pending=tournament.pending,
        created_at=to_datetime(tournament.created_at),
        now=to_datetime(now),
    )


def closes_at(opens_at: int | None, window_s: int | None, stored: int | None) -> int | None:
    """A window's close is known as soon as its opening is."""
    return stored or (opens_at + window_s * 1000 if opens_at and window_s else None)


def _round(round: Round, now: int) -> protocol.Round:
    commitment, seed, solution = seal.disclose_shared(round.deal) if round.deal else (None,) * 3
    return protocol.Round(
        round=round.number,
        status=round.phase if round.phase in ("scheduled", "finished", "cancelled") else "running",
        is_open=round.is_open(now),
        planned_at=moment(round.planned_at),
        opens_at=moment(round.opens_at),
        starts_at=moment(round.starts_at),
        closes_at=moment(closes_at(round.opens_at, round.window_s, round.closes_at)),
        window_s=round.window_s,
        time_limit_s=round.time_limit_s,
        qualify=round.qualify,
        commitment=commitment,
        seed=seed,
        solution=solution,
        difficulty=round.deal.deal.difficulty if round.deal else None,
    )
