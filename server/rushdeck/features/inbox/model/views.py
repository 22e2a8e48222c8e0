"""A race as it appears in one player's inbox. No card and no progress is in it."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from rushdeck.features.races.model import hosting, views
from rushdeck.features.races.model.race import Race, Seat
from rushdeck.protocol import InboxRace, Player

MAX_RACES = 200
MAX_NAMES = 8


class Entry(NamedTuple):
    seat_id: int
    """Newer seats have higher ids."""
    race: InboxRace


def entry(race: Race, player_id: str, inviters: Mapping[str, Player]) -> Entry | None:
    """None if the race is not in that player's inbox. `inviters` are by id."""
    own = race.seat_of(player_id)
    if own is None or race.is_over:
        return None
    host = hosting.host_of(race)
    view = InboxRace(
        race_id=race.id,
        kind=race.policy.sent_as,
        variant=race.variant,
        status=race.status,
        starts_at=views.moment(race.starts_at),
        role="invited" if own.invited else "seated",
        host=host.player if host else None,
        title=race.title,
        invited_by=inviters.get(race.inviter_of(own)) if own.invited else None,
        rematch_of=race.rematch_of,
        players=_names(seat for seat in race.seats if seat is not own and not seat.invited),
        invited=_names(seat for seat in race.seats if seat is not own and seat.invited),
        taken=len(race.seats),
        capacity=race.capacity,
        time_limit_s=race.time_limit_s,
        listed=race.listed,
        off_list=hosting.is_off_list(race),
        closes_at=views.closes_at(race, own),
        ends_at=views.moment(race.ends_at),
        seat=own.number,
        ready=own.ready,
        ended=own.has_ended,
        hosting=own is host,
        tournament_id=race.tournament_id,
    )
    return Entry(own.id, view)


def newest_first(entries: Iterator[Entry]) -> list[InboxRace]:
    return [e.race for e in sorted(entries, key=lambda e: -e.seat_id)[:MAX_RACES]]


def _names(seats: Iterator[Seat]) -> list[Player]:
    return [views.occupant(seat) for seat in islice(seats, MAX_NAMES)]
