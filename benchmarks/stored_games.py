"""Filling a database with finished races, quickly.

A few games are played by the server's own rules, and the database copies their logs for the rest.
So every race replays and verifies.
"""

from random import Random
from typing import NamedTuple

from sqlalchemy import BigInteger, Connection, bindparam, insert, select, text

from rushdeck.app.race_end_steps import END_STEPS
from rushdeck.features.players.store.players import NewToken, add_player
from rushdeck.features.races.model import lifecycle
from rushdeck.features.races.model.game import RESIGN, Game, opening
from rushdeck.features.races.model.race import Race, Seat
from rushdeck.features.races.store.read import RACE_COLUMNS, SEAT_COLUMNS
from rushdeck.features.races.tables import events, races, seats
from rushdeck.infra.common.identifiers import new_id, new_token, token_hash
from rushdeck.infra.db.connect import open_database
from rushdeck.loadtest.move_scripts import Script, scripts_for
from rushdeck.protocol import Event, Player

SEATS = 4
EVENTS_PER_SEAT = 125
EVENTS_PER_RACE = SEATS * EVENTS_PER_SEAT
DEALS = 20
RACES_PER_COMMIT = 1000
FIRST_RACE_AT = 1_700_000_000_000
MS_BETWEEN_RACES = 60_000

_COPY_LOG = insert(events).from_select(
    ["seat_id", "n", "at_ms", "foundation", "move"],
    select(
        bindparam("copy", type_=BigInteger),
        *events.c["n", "at_ms", "foundation", "move"],
    ).where(events.c.seat_id == bindparam("original")),
)


class Stored(NamedTuple):
    player_ids: list[str]
    race_ids: list[str]


class _Model:
    """One played game, whose log is copied to many seats."""

    def __init__(self, script: Script, seat: int, random: Random) -> None:
        self.game: Game = opening(script.variant, script.seed)
        self.rows: list[dict[str, object]] = []
        self.stored_as: int | None = None
        for n, move in enumerate((*script.line(seat), RESIGN), 1):
            at_ms = self.game.at_ms + random.randrange(500, 5000)
            self.game = self.game.after(Event(n, at_ms, move))
            row = {"n": n, "at_ms": at_ms, "foundation": self.game.foundation, "move": move}
            self.rows.append(row)


async def fill(database_url: str, event_count: int, player_count: int) -> Stored:
    """Store players and finished races. The database must not have been filled before."""
    random = Random(0)
    players = [Player(new_id(random), f"Player {number}") for number in range(player_count)]
    scripts = scripts_for(DEALS, SEATS, EVENTS_PER_SEAT - 1)
    deals = [
        (script, [_Model(script, seat, random) for seat in range(SEATS)]) for script in scripts
    ]
    numbers, race_ids = range(event_count // EVENTS_PER_RACE), list[str]()
    db = await open_database(database_url, timeout_s=None)
    try:
        await db.write(_add_players, players, random)
        for first in numbers[::RACES_PER_COMMIT]:
            batch = []
            for number in numbers[first : first + RACES_PER_COMMIT]:
                script, models = deals[number % DEALS]
                seated = random.sample(players, SEATS)
                batch.append((_finished(new_id(random), number, script, models, seated), models))
            await db.write(_add_races, batch)
            race_ids += (race.id for race, _ in batch)
    finally:
        await db.aclose()
    return Stored([player.id for player in players], race_ids)


def _finished(
    race_id: str, number: int, script: Script, models: list[_Model], players: list[Player]
) -> Race:
    now = FIRST_RACE_AT + number * MS_BETWEEN_RACES
    race = Race(
        id=race_id,
        variant=script.variant,
        seed=script.seed,
        custom_seed=True,
        capacity=SEATS,
        listed=True,
        creator_id=players[0].id,
        created_at=now,
        active_at=now,
        status="running",
    )
    lifecycle.count_down(race, now)
    for place, (model, player) in enumerate(zip(models, players, strict=True)):
        game, seat = model.game, Seat(number=place, player=player, ready=True)
        seat.status, seat.n, seat.at_ms = game.status, game.n, game.at_ms
        seat.foundation, seat.time_ms = game.foundation, game.time_ms
        race.seats.append(seat)
    lifecycle.catch_up(race, now)
    return race


def _add_players(conn: Connection, players: list[Player], random: Random) -> None:
    for player in players:
        token = NewToken(hash=token_hash(new_token(random)), id=new_id(random), label=None)
        add_player(conn, player, token, FIRST_RACE_AT)


def _add_races(conn: Connection, batch: list[tuple[Race, list[_Model]]]) -> None:
    if conn.dialect.name == "postgresql":  # Checking each event's foreign key is most of its time.
        conn.execute(text("SET LOCAL session_replication_role = replica"))
    conn.execute(insert(races), [{c: getattr(race, c) for c in RACE_COLUMNS} for race, _ in batch])
    played = [
        (race, seat, model)
        for race, models in batch
        for seat, model in zip(race.seats, models, strict=True)
    ]
    rows = [
        {column: getattr(seat, column) for column in SEAT_COLUMNS if column != "id"}
        | {"race_id": race.id, "player_id": seat.player_id}
        for race, seat, _ in played
    ]
    ids = conn.scalars(insert(seats).returning(seats.c.id, sort_by_parameter_order=True), rows)
    copies = []
    for (_, seat, model), seat_id in zip(played, ids.all(), strict=True):
        seat.id = seat_id
        if model.stored_as is None:
            model.stored_as = seat_id
            conn.execute(insert(events), [{**row, "seat_id": seat_id} for row in model.rows])
        else:
            copies.append({"copy": seat_id, "original": model.stored_as})
    if copies:
        conn.execute(_COPY_LOG, copies)
    for race, _ in batch:
        END_STEPS.run(conn, race, race.seats)
