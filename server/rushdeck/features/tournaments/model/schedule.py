"""Making and changing a tournament's settings and rounds, with the checks on their times."""

from collections.abc import Sequence
from datetime import datetime

from msgspec import UNSET

from rushdeck.features.tournaments.model import lifecycle, repeats
from rushdeck.features.tournaments.model.tournament import Round, Tournament
from rushdeck.infra.common.days import DAY_MS
from rushdeck.infra.common.text import required_line
from rushdeck.infra.common.times import to_datetime, to_unix_ms
from rushdeck.protocol import (
    MAX_ROUNDS,
    ErrorCode,
    NewRound,
    NewTournament,
    Refusal,
    TournamentChange,
)

FURTHEST_AHEAD_MS = 366 * DAY_MS
JUST_NOW_MS = 5000
"""A client that means "now" is this late at most."""


def new_tournament(id: str, organiser_id: str, wanted: NewTournament, now: int) -> Tournament:
    tournament = Tournament(
        id=id,
        name=required_line("name", wanted.name),
        variant=wanted.variant,
        organiser_id=organiser_id,
        club_id=wanted.club,
        break_s=wanted.break_s,
        drop_worst=wanted.drop_worst,
        listed=wanted.listed,
        approval=wanted.approval,
        created_at=now,
        rounds=_rounds(wanted.rounds, 1, now),
    )
    repeats.set_repeat(tournament, wanted.repeat)
    _check_settings(tournament)
    _check_times(tournament)
    return tournament


def change(tournament: Tournament, wanted: TournamentChange, now: int) -> None:
    tournament.require_unfinished()
    fixed = tournament.variant, tournament.drop_worst, repeats.repeat_of(tournament)
    if wanted.name is not UNSET:
        tournament.name = required_line("name", wanted.name)
    for name in ("variant", "break_s", "drop_worst", "listed", "approval"):
        if (value := getattr(wanted, name)) is not UNSET:
            setattr(tournament, name, value)
    if wanted.rounds is not UNSET:
        first = len(tournament.opened) + 1
        if wanted.first_round not in (UNSET, first):
            message = f"first_round: The first round that has yet to open is round {first}."
            raise Refusal(ErrorCode.ROUND_RUNNING, message)
        tournament.rounds[first - 1 :] = _rounds(wanted.rounds, first, now)
        tournament.rescore()  # The number of rounds decides how many results count.
    repeat = repeats.repeat_of(tournament) if wanted.repeat is UNSET else wanted.repeat
    repeats.set_repeat(tournament, repeat)
    now_fixed = tournament.variant, tournament.drop_worst, repeats.repeat_of(tournament)
    if tournament.opened and now_fixed != fixed:
        message = "The variant, drop_worst and repeat are fixed once the first round has opened."
        raise Refusal(ErrorCode.ROUND_RUNNING, message)
    _check_settings(tournament)
    # A round that was started late may overlap the next. That must not stop other changes.
    if (wanted.rounds, wanted.break_s, wanted.repeat) != (UNSET, UNSET, UNSET):
        _check_times(tournament)
        lifecycle.open_no_earlier_than(tournament, now)


def _rounds(wanted: Sequence[NewRound], first: int, now: int) -> list[Round]:
    return [
        Round(
            number=number,
            planned_at=_planned_at(number, round.opens_at, now) if round.opens_at else None,
            window_s=round.window_s,
            time_limit_s=round.time_limit_s,
            qualify=round.qualify,
        )
        for number, round in enumerate(wanted, first)
    ]


def _planned_at(number: int, moment: datetime, now: int) -> int:
    if moment.tzinfo is None:
        raise _bad(f"Round {number}'s opens_at has no time zone. End it with Z or an offset.")
    at = to_unix_ms(moment)
    if at < now - JUST_NOW_MS:
        raise _bad(f"Round {number}'s opens_at is in the past. It is now {_written(now)}.")
    if at > now + FURTHEST_AHEAD_MS:
        raise _bad(f"Round {number}'s opens_at is more than a year ahead.")
    return at


def _check_settings(tournament: Tournament) -> None:
    if not 1 <= len(tournament.rounds) <= MAX_ROUNDS:
        raise _bad(f"rounds: A tournament has 1 to {MAX_ROUNDS} rounds.")
    if tournament.counted_rounds < 1:
        raise _bad("drop_worst: At least one round must count.")
    if tournament.listed and tournament.club_id:
        raise _bad("listed: A club's tournament is for its members, so it cannot be listed.")


def _check_times(tournament: Tournament) -> None:
    ends_at = _check_overlaps(tournament)
    if tournament.repeat_days and not tournament.opened:
        opens_at = tournament.rounds[0].planned_at
        if opens_at is None or ends_at is None:
            raise _bad("repeat: A tournament that repeats needs opens_at on its first round.")
        if ends_at - opens_at > tournament.repeat_days * DAY_MS:
            raise _bad("repeat: The rounds would overlap those of the next time.")


def _check_overlaps(tournament: Tournament) -> int | None:
    """Returns when the last round will close, if that can be told."""
    ends_at = None
    for round in tournament.rounds:
        opens_at = round.planned_at
        if round.phase != "scheduled":
            opens_at = round.opens_at if round.is_running else None
        elif opens_at is None and ends_at is not None:
            opens_at = ends_at + (tournament.break_s or 0) * 1000
        elif opens_at is not None and ends_at is not None and opens_at < ends_at:
            raise _bad(
                f"Rounds {round.number - 1} and {round.number} overlap: "
                f"round {round.number - 1} may run until {_written(ends_at)}."
            )
        ends_at = None if opens_at is None else opens_at + round.duration_ms
    return ends_at


def _written(unix_ms: int) -> str:
    return f"{to_datetime(unix_ms):%Y-%m-%d %H:%M:%S} UTC"


def _bad(message: str) -> Refusal:
    return Refusal(ErrorCode.BAD_REQUEST, message)
