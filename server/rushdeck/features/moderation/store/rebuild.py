"""The steps of a rebuild. Each write is short, and takes the locks that live play takes."""

from collections.abc import Mapping
from typing import NamedTuple

from sqlalchemy import Connection, or_, select, update

from rushdeck.features.leaderboards.model.scores import Result, results_of
from rushdeck.features.leaderboards.store.results import (
    add_results,
    remove_results,
    results_of_race,
)
from rushdeck.features.leaderboards.store.update_rows import update_rating_row, update_result_rows
from rushdeck.features.leaderboards.tables import leaderboard_rows, results
from rushdeck.features.moderation.model import Standing
from rushdeck.features.players.store.players import lock_players
from rushdeck.features.players.tables import players
from rushdeck.features.races.model.race import Race
from rushdeck.features.races.store.event_log import read_logs
from rushdeck.features.races.store.read import RaceEdited, load_race
from rushdeck.features.races.store.write import RaceEditor
from rushdeck.features.races.tables import races, seats
from rushdeck.features.ratings.store import RatedRace, rate
from rushdeck.features.ratings.tables import rating_steps
from rushdeck.infra.db.database import notify
from rushdeck.protocol import Event

IDS_PER_READ = 500


class StoredRace(NamedTuple):
    race: Race
    logs: dict[int, list[Event]]
    results: list[Result]


def finished_race_ids(conn: Connection, after: str) -> list[str]:
    finished = select(races.c.id).where(races.c.status == "finished", races.c.id > after)
    return list(conn.scalars(finished.order_by(races.c.id).limit(IDS_PER_READ)))


def ranked_player_ids(conn: Connection, after: str) -> list[str]:
    """Players who have earned a place on some leaderboard, or who hold one."""
    marks = (
        select(table.c.player_id).where(table.c.player_id == players.c.id).exists()
        for table in (results, rating_steps, leaderboard_rows)
    )
    locked = select(players.c.id).where(players.c.id > after, or_(*marks))
    return list(conn.scalars(locked.order_by(players.c.id).limit(IDS_PER_READ)))


def read_stored_race(conn: Connection, race_id: str) -> StoredRace:
    race = load_race(conn, race_id)
    return StoredRace(race, read_logs(conn, race), results_of_race(conn, race_id))


def repair_race(conn: Connection, race_id: str, standings: Mapping[int, Standing]) -> None:
    """Not through `RaceEditor`, which would take a higher `n` for a game that has just ended."""
    for seat in load_race(conn, race_id, lock=True).seats:
        if Standing.of(seat) != (true := standings[seat.number]):
            conn.execute(update(seats).where(seats.c.id == seat.id).values(true._asdict()))
            conn.execute(
                update(races).where(races.c.id == race_id).values(version=races.c.version + 1)
            )
            notify(conn, RaceEdited(race_id))
    recount(conn, load_race(conn, race_id))


def recount(conn: Connection, race: Race) -> None:
    """Store a locked, finished race's results again, and update its players' rows."""
    old, new = results_of_race(conn, race.id), results_of(race)
    changed = set(old) ^ set(new)
    if changed:
        locked = lock_players(conn, (result.player_id for result in changed))
        remove_results(conn, race.id)
        add_results(conn, new)
        for result in changed:
            update_result_rows(conn, locked[result.player_id], result)


def rate_again(conn: Connection, editor: RaceEditor, rated: RatedRace, now: int) -> bool:
    """Return whether the race's ratings came out differently."""
    with editor.editing(conn, rated.race_id, now) as race:
        locked = lock_players(conn, rated.player_ids)
        changed = rate(conn, race, rated.sequence)
        for player in locked.values() if changed else ():
            update_rating_row(conn, player, race.variant)
    return changed
