"""Who hosts a lobby, and how long it outlives the people in it."""

from rushdeck.features.races.model.race import Race, Seat
from rushdeck.infra.common.days import DAY_MS

HOST_AWAY_MS = 60_000
LOBBY_IDLE_MS = 600_000
LOBBY_LIFETIME_MS = DAY_MS

_HERE = 2**62
"""Later than any time."""


def host_of(race: Race) -> Seat | None:
    """Older releases store no host, so the lowest seat that has accepted stands in."""
    if not race.policy.joinable:
        return None
    accepted = race.accepted
    return next((s for s in accepted if s.number == race.host), accepted[0] if accepted else None)


def catch_up(race: Race, now: int) -> None:
    """In a lobby, pass the role on from a host who is gone, and let stale readiness lapse."""
    host = host_of(race)
    if host is None:
        return

    def is_gone(seat: Seat) -> bool:
        return now >= _present_until(race, seat) + HOST_AWAY_MS

    if is_gone(host):
        there = [seat for seat in race.accepted if not is_gone(seat)]
        host = (
            there[0] if there else max(host, *race.accepted, key=lambda s: _present_until(race, s))
        )
    race.host = host.number
    race.host_left_at = _present_until(race, host) if needs_host(race) and is_gone(host) else None
    for seat in race.accepted:
        seat.ready = seat.ready and now < _ready_until(race, seat)


def closes_at(race: Race) -> int:
    """When a lobby will be cancelled, unless something changes."""
    if not race.policy.joinable:
        return race.active_at + LOBBY_IDLE_MS
    latest = race.created_at + LOBBY_LIFETIME_MS
    return latest if race.host_left_at is None else min(latest, race.host_left_at + LOBBY_IDLE_MS)


def is_off_list(race: Race) -> bool:
    return race.listed and race.is_lobby and race.host_left_at is not None


def due_at(race: Race) -> int:
    """The earliest moment at which time alone could change a lobby's host, or close it."""
    moments = [closes_at(race)]
    if host := host_of(race):
        until = _present_until(race, host)
        has_successor = any(_present_until(race, seat) > until for seat in race.accepted)
        if has_successor or (needs_host(race) and race.host_left_at is None):
            moments.append(until + HOST_AWAY_MS)
        moments += [_ready_until(race, seat) for seat in race.accepted if seat.ready]
    return min(moments)


def needs_host(race: Race) -> bool:
    """An offer to the public, or of a rematch, is good only while somebody stands behind it."""
    return race.listed or race.rematch_of is not None


def _present_until(race: Race, seat: Seat) -> int:
    return _HERE if seat.connected else seat.present_at or race.created_at


def _ready_until(race: Race, seat: Seat) -> int:
    """Or a friend who opens the link hours later would start a race against nobody."""
    return max(_present_until(race, seat), race.active_at) + LOBBY_IDLE_MS
