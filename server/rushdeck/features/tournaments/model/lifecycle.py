"""A round from its opening to its last point, and when each step is due."""

from typing import NamedTuple

from rushdeck.features.tournaments.model.tournament import Round, Tournament
from rushdeck.infra.common.days import DAY_MS
from rushdeck.protocol import ErrorCode, Refusal

LIVE_COUNTDOWN_MS = 10_000
"""Time to seat the largest field, and for its entrants to get to their tables."""
DEAL_AHEAD_MS = 3_600_000
ABANDONED_MS = 60 * DAY_MS
"""A tournament that has waited this long for its organiser's `start` is cancelled."""
AT_ONCE = 0


class Due(NamedTuple):
    at: int | None
    awaits_games: bool = False
    """It is due only once none of the tournament's races is live."""


def due(tournament: Tournament) -> Due:
    if tournament.to_score:
        return Due(AT_ONCE)
    if running := tournament.running:
        if running.phase == "open" and not running.is_live:
            return Due(running.closes_at)
        return Due(AT_ONCE, awaits_games=running.phase in ("open", "closed"))
    upcoming = tournament.upcoming
    if upcoming is None:
        return Due(None)
    if upcoming.opens_at is None:
        waiting_since = _previous_end(tournament, upcoming) or tournament.created_at
        to_come = tournament.rounds[upcoming.number :]
        next_planned = next((round.planned_at for round in to_come if round.planned_at), 0)
        return Due(max(waiting_since, next_planned) + ABANDONED_MS)
    return Due(upcoming.opens_at + (0 if upcoming.deal else upcoming.duration_ms))


def deal_due_at(tournament: Tournament) -> int | None:
    """Only the next round is dealt, and late, so that a schedule holds no deals."""
    upcoming = tournament.upcoming
    if upcoming is None or upcoming.deal:
        return None
    ahead = (upcoming.planned_at or tournament.created_at) - DEAL_AHEAD_MS
    # Deals go in this order, so a tournament joins the back of the queue for each of its rounds.
    became_next = max((round.opens_at or 0 for round in tournament.opened), default=0)
    return max(ahead, became_next)


def set_opening_times(tournament: Tournament) -> None:
    """Set `opens_at` for each round to come, where it can be told."""
    for round in tournament.rounds:
        if round.phase != "scheduled":
            continue
        previous_end, round.opens_at = _previous_end(tournament, round), round.planned_at
        if round.planned_at is not None:
            round.opens_at = max(round.planned_at, previous_end or 0)
        elif previous_end is not None and tournament.break_s is not None:
            round.opens_at = previous_end + tournament.break_s * 1000


def open_no_earlier_than(tournament: Tournament, moment: int) -> None:
    """After an edit. A break that has already passed would be taken for an outage."""
    set_opening_times(tournament)
    round = tournament.upcoming
    if round and round.planned_at is None and (round.opens_at or moment) < moment:
        round.planned_at = moment


def open_round(tournament: Tournament, round: Round, opens_at: int, now: int) -> None:
    """A round whose whole time has passed in an outage is over at once, with nobody seated."""
    tournament.status = "running"
    round.opens_at, round.closes_at = opens_at, opens_at + round.duration_ms
    if now >= round.closes_at:
        round.phase = "closed"
    elif round.is_live:
        round.phase = "seating"
        round.starts_at = max(opens_at + LIVE_COUNTDOWN_MS, now + LIVE_COUNTDOWN_MS // 2)
        round.closes_at = round.starts_at + round.duration_ms
    else:
        round.phase = "open"


def round_to_start(tournament: Tournament, number: int | None) -> Round | None:
    """None if round `number` has already opened."""
    if number is not None and tournament.round(number) in tournament.opened:
        return None
    tournament.require_unfinished()
    upcoming = tournament.upcoming
    if upcoming is None or tournament.running or tournament.to_score:
        message = f"Round {len(tournament.opened)} is still running. End it first."
        raise Refusal(ErrorCode.ROUND_RUNNING, message)
    if number not in (None, upcoming.number):
        raise Refusal(ErrorCode.BAD_REQUEST, f"round: The next round is {upcoming.number}.")
    return upcoming


def end_round(tournament: Tournament, number: int | None, now: int) -> None:
    round = tournament.running if number is None else tournament.round(number)
    if round is None or round.phase == "scheduled":
        tournament.require_unfinished()
        raise Refusal(ErrorCode.ROUND_NOT_OPEN, "There is no such round running, so none can end.")
    _stop(round, now)


def cancel(tournament: Tournament, now: int) -> None:
    if tournament.status == "cancelled":
        return
    tournament.require_unfinished()
    tournament.status, tournament.finished_at = "cancelled", now
    for round in tournament.rounds:
        _stop(round, now)
        if round.phase == "scheduled":
            round.phase = "cancelled"


def end_play(tournament: Tournament, round: Round) -> None:
    """Once the round has closed and its last game has ended."""
    round.phase = "cancelled" if tournament.status == "cancelled" else "scoring"
    tournament.revision += 1


def finish_scoring(tournament: Tournament, last_game_ended_at: int | None, now: int) -> None:
    for round in tournament.to_score:
        if round.phase == "scoring":
            closed_at = min(round.closes_at or now, now)
            if round.is_live:
                round.closes_at = closed_at = min(closed_at, last_game_ended_at or closed_at)
            round.ended_at = max(closed_at, min(last_game_ended_at or 0, now))
        round.phase, round.is_stale = "finished", False
    tournament.revision += 1
    if tournament.status == "running" and tournament.rounds[-1].phase == "finished":
        tournament.status, tournament.finished_at = "finished", tournament.rounds[-1].ended_at


def _stop(round: Round, now: int) -> None:
    if round.phase in ("seating", "open", "closed"):
        round.phase, round.closes_at = "ending", min(now, round.closes_at or now)


def _previous_end(tournament: Tournament, round: Round) -> int | None:
    return tournament.rounds[round.number - 2].ended_at if round.number > 1 else None
