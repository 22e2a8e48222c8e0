"""Tournaments that come again at the same local time, whatever summer time does."""

from dataclasses import replace
from datetime import UTC
from functools import cache
from itertools import count
from zoneinfo import ZoneInfo, available_timezones

from rushdeck.features.tournaments.model.tournament import Round, Tournament
from rushdeck.infra.common.days import DAY_MS
from rushdeck.infra.common.times import to_datetime, to_unix_ms
from rushdeck.protocol import ErrorCode, Refusal, Repeat

MAX_UNPLAYED_EDITIONS = 14
"""After this many in a row with no entrant, a tournament stops repeating."""


def repeat_of(tournament: Tournament) -> Repeat | None:
    if tournament.time_zone is None:
        return None
    return Repeat("day" if tournament.repeat_days == 1 else "week", tournament.time_zone)


def set_repeat(tournament: Tournament, repeat: Repeat | None) -> None:
    """Also notes the local time of each planned round that lacks one."""
    if repeat is None:
        tournament.repeat_days = tournament.time_zone = None
        return
    name = _zone_names().get(repeat.time_zone.strip().replace(" ", "_").casefold())
    if name is None:
        message = "repeat.time_zone: That is no known time zone. Give a name such as Europe/Oslo."
        raise Refusal(ErrorCode.BAD_REQUEST, message)
    for round in tournament.rounds:
        if round.planned_at and (round.planned_local is None or name != tournament.time_zone):
            local = to_datetime(round.planned_at).astimezone(ZoneInfo(name))
            round.planned_local = to_unix_ms(local.replace(tzinfo=UTC))
    tournament.repeat_days, tournament.time_zone = {"day": 1, "week": 7}[repeat.every], name


def next_edition(
    tournament: Tournament, id: str, previous_was_played: bool, now: int
) -> Tournament | None:
    """The first whose opening round can still be played. Those lost to downtime are passed over."""
    is_played = previous_was_played or tournament.entrants
    unplayed = 0 if is_played else tournament.unplayed_editions + 1
    if not (tournament.repeat_days and tournament.time_zone) or unplayed > MAX_UNPLAYED_EDITIONS:
        return None
    zone = ZoneInfo(tournament.time_zone)
    for days in count(tournament.repeat_days, tournament.repeat_days):
        rounds = [_days_later(round, days, zone) for round in tournament.rounds]
        if (rounds[0].planned_at or now) + rounds[0].duration_ms > now:
            break
    return replace(
        tournament,
        id=id,
        status="scheduled",
        first_id=tournament.first_id or tournament.id,
        previous_id=tournament.id,
        unplayed_editions=unplayed,
        created_at=now,
        entrants=0,
        pending=0,
        departed=0,
        rounds=rounds,
    )


def _days_later(round: Round, days: int, zone: ZoneInfo) -> Round:
    later = Round(
        number=round.number,
        window_s=round.window_s,
        time_limit_s=round.time_limit_s,
        qualify=round.qualify,
    )
    if round.planned_local is not None:
        later.planned_local = round.planned_local + days * DAY_MS
        later.planned_at = to_unix_ms(to_datetime(later.planned_local).replace(tzinfo=zone))
    return later


@cache
def _zone_names() -> dict[str, str]:
    return {name.casefold(): name for name in available_timezones() - {"localtime"}}
