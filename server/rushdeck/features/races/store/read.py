"""Reading races."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

from sqlalchemy import (
    BindParameter,
    Connection,
    Select,
    and_,
    bindparam,
    func,
    or_,
    select,
    text,
    tuple_,
)

from rushdeck.features.players.tables import SHOWN_NAME, players
from rushdeck.features.races.model.policy import kinds_where
from rushdeck.features.races.model.race import Race, Seat, no_such_race, not_seated
from rushdeck.features.races.store.departures import load_departures
from rushdeck.features.races.store.shared_deals import daily_deals, tournament_deals
from rushdeck.features.races.tables import IS_UNFINISHED, races, seats
from rushdeck.infra.common.cursors import Int64, Word, decode_cursor, encode_cursor
from rushdeck.infra.common.identifiers import is_id
from rushdeck.protocol import (
    Player,
    RaceQuery,
)

RACE_COLUMNS = [field.name for field in fields(Race) if field.name in races.c]
SEAT_COLUMNS = [name for name in Seat.__struct_fields__ if name in seats.c]

IS_PUBLIC = or_(races.c.listed, races.c.kind.in_(kinds_where(lambda policy: policy.public)))
"""Any other race's id is its invitation, so only its players are told of it."""

_IS_OFF_LIST = and_(
    races.c.host_left_at.is_not(None), races.c.status == "waiting", races.c.starts_at.is_(None)
)
_RACES = (
    select(func.coalesce(daily_deals.table.c.unsealed, tournament_deals.table.c.unsealed))
    .add_columns(*(races.c[name] for name in RACE_COLUMNS))
    .outerjoin_from(races, daily_deals.table, daily_deals.is_played_by_race)
    .outerjoin(tournament_deals.table, tournament_deals.is_played_by_race)
)
_SEATS = (
    select(seats.c.race_id, players.c.id, SHOWN_NAME, players.c.bot, players.c.hides_presence)
    .add_columns(*(seats.c[name] for name in SEAT_COLUMNS))
    .outerjoin_from(seats, players)
)
_ONE_RACE = _RACES.where(races.c.id == bindparam("race_id"))
_ITS_SEATS = _SEATS.where(seats.c.race_id == bindparam("race_id")).order_by(seats.c.id)
_ONE_RACE_LOCKED = _ONE_RACE.with_for_update(of=races, key_share=True)
_ITS_SEATS_LOCKED = _ITS_SEATS.with_for_update(of=seats, key_share=True)
_SOME_RACES = _RACES.where(races.c.id.in_(bindparam("race_ids")))
_THEIR_SEATS = _SEATS.where(seats.c.race_id.in_(bindparam("race_ids")))
_IS_PLAYERS = and_(seats.c.player_id == bindparam("player_id"), seats.c.kind == "player")
_PLAYERS_SEAT = (
    select(seats.c.id, seats.c.n)
    .outerjoin_from(races, seats, and_(seats.c.race_id == races.c.id, _IS_PLAYERS))
    .where(races.c.id == bindparam("race_id"))
)
_SEAT_COUNTS = (
    select(seats.c.race_id, func.count())
    .where(seats.c.race_id.in_(bindparam("race_ids")))
    .group_by(seats.c.race_id)
)
_FINGERPRINTS = (
    select(races.c.id, races.c.version)
    .add_columns(
        *(func.coalesce(func.sum(count), 0) for count in (seats.c.n, seats.c.socket_number))
    )
    .outerjoin_from(races, seats)
    .where(races.c.id.in_(bindparam("race_ids")))
    .group_by(races.c.id)
)


@dataclass(frozen=True)
class RaceEdited:
    """The notice of any change to a race but a move."""

    race_id: str
    due_at: int | None = None
    """When time will next change the race, if this edit has set that."""
    is_counting_down: bool = False


class Fingerprint(NamedTuple):
    """Totals that show a change. Any edit, event or takeover raises at least one of them."""

    version: int
    events: int
    sockets: int

    def is_ahead_of(self, known: "Fingerprint") -> bool:
        return any(stored > held for stored, held in zip(self, known, strict=True))


class RaceIds(NamedTuple):
    """A page of races, with enough to tell what loading them would cost."""

    seat_counts: dict[str, int]
    """By race id, in the page's order."""
    next: str | None


def load_race(conn: Connection, race_id: str, *, lock: bool = False) -> Race:
    """Locks, like all others, are taken on races before seats, and on each in order of id."""
    race, its_seats = (_ONE_RACE_LOCKED, _ITS_SEATS_LOCKED) if lock else (_ONE_RACE, _ITS_SEATS)
    row = conn.execute(race, {"race_id": race_id}).first() if is_id(race_id) else None
    if row is None:
        raise no_such_race()
    return _assemble(conn, [row], conn.execute(its_seats, {"race_id": race_id}).all())[0]


def load_races(conn: Connection, race_ids: Sequence[str]) -> list[Race]:
    """In the order given."""
    rows = conn.execute(_SOME_RACES, {"race_ids": race_ids}).all()
    seat_rows = conn.execute(_THEIR_SEATS, {"race_ids": race_ids}).all()
    by_id = {race.id: race for race in _assemble(conn, rows, seat_rows)}
    return [by_id[race_id] for race_id in race_ids if race_id in by_id]


def listed_races(conn: Connection, query: RaceQuery) -> RaceIds:
    """A page, newest first."""
    page = select(races.c.created_at, races.c.id).where(races.c.listed == bindparam("listed", True))
    page = page.where(~_IS_OFF_LIST)
    if query.status:
        page = page.where(races.c.status == query.status)
    if query.cursor is not None:
        last = decode_cursor(query.cursor, tuple[Int64, Word])
        page = page.where(tuple_(races.c.created_at, races.c.id) < last)
    page = page.order_by(races.c.created_at.desc(), races.c.id.desc())
    rows = conn.execute(page.limit(query.limit + 1)).all()
    cursor = encode_cursor(*rows[-2]) if len(rows) > query.limit else None
    return RaceIds(count_seats(conn, [row.id for row in rows[: query.limit]]), cursor)


def count_seats(conn: Connection, race_ids: Sequence[str]) -> dict[str, int]:
    """In the order given."""
    counts = conn.execute(_SEAT_COUNTS, {"race_ids": race_ids})
    return dict.fromkeys(race_ids, 0) | dict(counts.all())


def find_seat(conn: Connection, race_id: str, player_id: str) -> tuple[int, int]:
    """A seat's id and its `n`. Lighter than loading the race, for moves that come over HTTP."""
    wanted = {"race_id": race_id, "player_id": player_id}
    row = conn.execute(_PLAYERS_SEAT, wanted).first() if is_id(race_id) else None
    if row is None:
        raise no_such_race()
    if row.id is None:
        raise not_seated()
    return row.id, row.n


def fingerprints(conn: Connection, race_ids: Sequence[str]) -> dict[str, Fingerprint]:
    rows = conn.execute(_FINGERPRINTS, {"race_ids": race_ids})
    return {race_id: Fingerprint(*map(int, counts)) for race_id, *counts in rows}


def _assemble(
    conn: Connection, rows: Sequence[Sequence[Any]], seat_rows: Sequence[Sequence[Any]]
) -> list[Race]:
    found = {}
    for unsealed, *values in rows:
        columns = dict(zip(RACE_COLUMNS, values, strict=True))
        race = Race(shared_deal_unsealed=bool(unsealed), **columns)
        found[race.id] = race
    for race_id, player_id, name, bot, hides_presence, *values in seat_rows:
        player = Player(player_id, name, bot) if player_id else None
        seat = Seat(player=player, **dict(zip(SEAT_COLUMNS, values, strict=True)))
        seat.hides_presence = bool(hides_presence)
        found[race_id].seats.append(seat)
    for race in found.values():
        race.seats.sort(key=lambda seat: seat.number)
    load_departures(conn, found)
    return list(found.values())


def live_race_ids(conn: Connection, player_id: str) -> list[str]:
    return [row.race_id for row in conn.execute(unfinished_seats([player_id]))]


def unfinished_seats(player_ids: Sequence[str] | BindParameter[Any]) -> Select[int, str]:
    """An older release cancels a race without marking its seats, so the race is asked too."""
    theirs = seats.c.player_id.in_(player_ids), seats.c.kind == "player"
    unfinished = text(IS_UNFINISHED), races.c.status != "cancelled"
    return select(seats.c.id, seats.c.race_id).join_from(seats, races).where(*theirs, *unfinished)


def seats_of_player(player_id: str) -> Select[int, str]:
    theirs = seats.c.player_id == player_id, seats.c.kind == "player"
    return select(seats.c.id, seats.c.race_id).join_from(seats, races).where(*theirs)
