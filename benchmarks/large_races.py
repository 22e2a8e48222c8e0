"""The largest things that the limits allow, written straight into a database."""

from random import SystemRandom
from typing import NamedTuple

from sqlalchemy import Connection, func, insert, select

from rushdeck.features.players.store.players import NewToken, add_player
from rushdeck.features.races.model import lifecycle
from rushdeck.features.races.model.game import fold, opening
from rushdeck.features.races.model.race import Race, Seat
from rushdeck.features.races.store.read import RACE_COLUMNS, SEAT_COLUMNS
from rushdeck.features.races.tables import events, races, seats
from rushdeck.infra.common.identifiers import new_id, new_token, token_hash
from rushdeck.protocol import MAX_EVENTS, Event, Player

VARIANT, SEED = "thieves-rush", "shuffle"
MAX_SEATS = 100
LONGEST_LOG = [Event(n, n * 100, "t0>t8" if n % 2 else "u") for n in range(1, MAX_EVENTS + 1)]
"""One move and its undo, over and over."""

_random = SystemRandom()


class Owner(NamedTuple):
    player: Player
    token: str


def add_players(conn: Connection, count: int, now: int) -> list[Owner]:
    owners = []
    for _ in range(count):
        player_id, token = new_id(_random), new_token(_random)
        owners.append(Owner(Player(player_id, player_id), token))
        add_player(conn, owners[-1].player, NewToken(new_id(_random), token_hash(token)), now)
    return owners


def add_longest_race(conn: Connection, owners: list[Owner], now: int) -> str:
    """A finished, open race in which every seat has the longest game."""
    game = fold(opening(VARIANT, SEED), LONGEST_LOG)
    race = _race(owners, now - 3_600_000, open=True)
    lifecycle.count_down(race, race.created_at)
    race.status = "running"
    for seat in race.seats:
        seat.status, seat.n, seat.at_ms = game.status, game.n, game.at_ms
    lifecycle.catch_up(race, now)
    _store(conn, [race])
    first, *others = conn.scalars(select(seats.c.id).where(seats.c.race_id == race.id)).all()
    log = [{"n": e.n, "at_ms": e.at_ms, "move": e.move, "foundation": 0} for e in LONGEST_LOG]
    conn.execute(insert(events).values(seat_id=first), log)
    columns = events.c["n", "at_ms", "foundation", "move"]
    copies = select(seats.c.id, *columns).join_from(seats, events, events.c.seat_id == first)
    names = ["seat_id", *(column.name for column in columns)]
    conn.execute(insert(events).from_select(names, copies.where(seats.c.id.in_(others))))
    return race.id


def add_lobbies(conn: Connection, owners: list[Owner], count: int, now: int) -> None:
    """Listed ones, with a seat for each owner."""
    _store(conn, [_race(owners, now) for _ in range(count)])


def add_running_races(conn: Connection, owners: list[Owner], count: int, ends_at: int) -> list[str]:
    """Open ones, with a seat for each owner."""
    made = [_race(owners, ends_at - 1_800_000, open=True, listed=False) for _ in range(count)]
    for race in made:
        lifecycle.count_down(race, race.created_at)
        lifecycle.catch_up(race, race.created_at)
    _store(conn, made)
    return [race.id for race in made]


def count_running_races(conn: Connection, owner: Owner) -> int:
    running = races.c.creator_id == owner.player.id, races.c.status == "running"
    return conn.execute(select(func.count()).where(*running)).scalar_one()


def _race(owners: list[Owner], now: int, *, open: bool = False, listed: bool = True) -> Race:
    return Race(
        id=new_id(_random),
        variant=VARIANT,
        seed=SEED,
        custom_seed=True,
        capacity=len(owners),
        countdown_s=0,
        open=open,
        listed=listed,
        creator_id=owners[0].player.id,
        created_at=now,
        active_at=now,
        seats=[Seat(number=number, player=owner.player) for number, owner in enumerate(owners)],
    )


def _store(conn: Connection, made: list[Race]) -> None:
    rows = [
        {c: getattr(r, c) for c in RACE_COLUMNS} | {"due_at": lifecycle.due_at(r)} for r in made
    ]
    conn.execute(insert(races), rows)
    rows = [
        {column: getattr(seat, column) for column in SEAT_COLUMNS if column != "id"}
        | {"race_id": race.id, "player_id": seat.player_id}
        for race in made
        for seat in race.seats
    ]
    conn.execute(insert(seats), rows)
