"""A race from its countdown to its end, and what the passing of time does to it."""

from rushdeck.features.races.model import attendance, hosting
from rushdeck.features.races.model.game import ENDINGS, RESIGN, TIMEOUT
from rushdeck.features.races.model.race import Race, Seat
from rushdeck.features.races.model.ranking import places
from rushdeck.protocol import ErrorCode, Refusal

ABSENT_FROM_QUEUE_MS = 30_000
ABSENT_FROM_MATCH_MS = 120_000
NO_BOARD_MS = 30_000
NO_SHOW_MS = 120_000
OUTAGE_MS = 30_000
LATE_START_MS = 100
"""A start that is later than this is moved, so that players lose no time to the server.
A race whose whole time has passed just runs out, since its players will have gone."""


def count_down(race: Race, now: int) -> None:
    race.starts_at = now + race.countdown_s * 1000
    race.ends_at = race.starts_at + race.time_limit_s * 1000


def cancel(race: Race, now: int, reason: str, moved_to: str | None = None) -> None:
    race.status, race.finished_at, race.moved_to = "cancelled", now, moved_to
    race.cancel_reason = reason
    for seat in race.seats:
        seat.seen_at, seat.cancelled = None, True


def resign(race: Race, player_id: str, now: int) -> None:
    seat = race.require_seat(player_id)
    if not race.has_started:
        raise Refusal(ErrorCode.NOT_STARTED, "The race has not started, so you cannot resign.")
    end_seat(race, seat, RESIGN, now)


def end_seat(race: Race, seat: Seat, ending: str, now: int, by: str | None = None) -> None:
    """End a game with an event that is not a move. The store appends it to the log."""
    if seat.status == "playing" and race.starts_at is not None:
        seat.status, seat.ended_by = ENDINGS[ending], by
        seat.n += 1
        seat.at_ms = max(seat.at_ms, now - race.starts_at)


def cut_short(race: Race, now: int) -> None:
    """End the race now. Its limit becomes the next whole second, so that its log still verifies."""
    if race.status == "waiting":
        cancel(race, now, "host")
    elif race.status == "running" and race.starts_at is not None:
        played_ms = max(now - race.starts_at, *(seat.at_ms for seat in race.seats))
        race.time_limit_s = min(race.time_limit_s, played_ms // 1000 + 1)
        race.ends_at = race.starts_at + race.time_limit_s * 1000
        for seat in race.seats:
            end_seat(race, seat, TIMEOUT, race.ends_at)


def note_outage(race: Race) -> None:
    race.outage, race.rated = True, False


def follow_clock(race: Race, shift_ms: int, now: int) -> None:
    """After the clock has stepped, move a live race's times with it. Its durations stay true."""
    step_ms = race.clock_shift_ms - shift_ms
    if not step_ms or race.status not in ("waiting", "running"):
        return
    race.clock_shift_ms, race.active_at = shift_ms, race.active_at + step_ms
    if race.starts_at is not None and race.ends_at is not None:
        race.starts_at, race.ends_at = race.starts_at + step_ms, race.ends_at + step_ms
    for seat in race.seats:  # Either may have been written since the step.
        seat.seen_at, seat.acts_at = seat.seen_at and now, seat.acts_at and now
        seat.present_at = seat.present_at and now


def catch_up(race: Race, now: int) -> None:
    """Start, time out, finish or cancel the race, as the time and its seats require."""
    if race.starts_at is None or race.ends_at is None:
        if race.is_lobby:
            hosting.catch_up(race, now)
            if now >= hosting.closes_at(race):
                cancel(race, now, "expired")
        return
    if race.status == "waiting" and now >= race.starts_at:
        race.status = "running"
        if race.starts_at + LATE_START_MS < now < race.ends_at:
            race.starts_at, race.ends_at = now, now + race.time_limit_s * 1000
        for seat in race.seats:
            seat.status = "playing"
            seat.acts_at = None if seat.kind == "player" else race.starts_at
            if seat.ended_by:
                end_seat(race, seat, RESIGN, race.starts_at, by=seat.ended_by)
    if race.status != "running":
        return
    for seat in race.seats:
        if now >= race.ends_at:
            end_seat(race, seat, TIMEOUT, race.ends_at)
        if seat.has_ended:
            seat.seen_at = seat.acts_at = None
        if _lacks_board(race, seat) and (seat.has_ended or now >= race.starts_at + NO_BOARD_MS):
            seat.missed_board_at, race.unrated_reason = now, "no_board"
    if race.unrated_reason:  # After the loop, since both players may have missed their boards.
        race.rated = False
    if all(seat.has_ended for seat in race.players):  # Bots and ghosts may now play on at once.
        for seat in race.seats:
            seat.acts_at = seat.acts_at and min(seat.acts_at, now)
    if all(seat.has_ended for seat in race.seats):
        race.status = "finished"
        race.finished_at = race.starts_at + max(seat.at_ms for seat in race.seats)
        _rank(race)


def set_struck(race: Race, seat: Seat, struck: bool) -> None:
    seat.struck = struck
    if race.status == "finished":
        _rank(race)


def _rank(race: Race) -> None:
    for seat, rank in zip(race.seats, places(race.seats), strict=True):
        seat.rank = rank


def drop_absent(race: Race, now: int) -> None:
    """Unseat or resign players who must be present, and have been absent too long."""
    for seat in [seat for seat in race.seats if now >= _absent_at(race, seat, never=now + 1)]:
        if not race.is_lobby:
            by = "forfeit" if race.policy.forfeits_no_shows else "absence"
            end_seat(race, seat, RESIGN, now, by=by)
        elif len(race.seats) > 1:
            race.seats.remove(seat)
        else:
            cancel(race, now, "absent")


def due_at(race: Race) -> int | None:
    """The earliest moment at which time alone could change the race."""
    if race.is_lobby:
        deadline = hosting.due_at(race)
    elif race.status == "running" and race.ends_at is not None:
        deadline = race.ends_at
        if race.starts_at and any(_lacks_board(race, seat) for seat in race.seats):
            deadline = min(deadline, race.starts_at + NO_BOARD_MS)
    else:
        return race.starts_at if race.status == "waiting" else None
    return min([deadline, *(_absent_at(race, seat, never=deadline) for seat in race.seats)])


def _absent_at(race: Race, seat: Seat, never: int) -> int:
    if race.policy.forfeits_no_shows and race.starts_at and seat.status == "playing" and not seat.n:
        excused_until = seat.present_at if race.outage else None  # The heartbeat sets it after one.
        return max(race.starts_at, excused_until or 0) + NO_SHOW_MS
    if seat.seen_at is None:
        return never
    if attendance.has_hung_up(race, seat):  # Requests about other things do not keep the place.
        return (seat.present_at or seat.seen_at) + ABSENT_FROM_QUEUE_MS
    return seat.seen_at + (ABSENT_FROM_QUEUE_MS if race.is_lobby else ABSENT_FROM_MATCH_MS)


def _lacks_board(race: Race, seat: Seat) -> bool:
    """In a rated race. Older releases do not note a board that they send, but a move does."""
    return race.rated and seat.awaits_board and seat.n == int(seat.has_ended)
