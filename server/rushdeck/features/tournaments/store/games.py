"""Each entrant's one game of a round."""

from collections.abc import Callable

from sqlalchemy import Connection, bindparam, delete, insert, select

from rushdeck.features.fairplay.model.links import Origin
from rushdeck.features.fairplay.store.origins import record_origin
from rushdeck.features.races.model import unseating
from rushdeck.features.races.model.race import Race
from rushdeck.features.races.store.attempts import load_attempt
from rushdeck.features.races.store.seen_deals import require_unseen
from rushdeck.features.races.store.write import RaceEditor
from rushdeck.features.races.tables import seats
from rushdeck.features.replays.store.exports import Batch, read_batch
from rushdeck.features.tournaments.model import races as round_races
from rushdeck.features.tournaments.model.tournament import Round, Tournament
from rushdeck.features.tournaments.store.read import load_for, load_tournament, require_reader
from rushdeck.features.tournaments.tables import entrants, games
from rushdeck.protocol import ErrorCode, Player, Refusal

_THEIRS = games.c.tournament_id == bindparam("id"), games.c.player_id == bindparam("player_id")
_RACE_ID = (
    select(seats.c.race_id)
    .join_from(games, seats)
    .where(*_THEIRS, games.c.round == bindparam("round"))
)
_ENTRY = select(entrants.c.status, entrants.c.out_after).where(
    entrants.c.tournament_id == bindparam("id"), entrants.c.player_id == bindparam("player_id")
)
_NOT_ENTERED = {
    None: "Join the tournament first.",
    "pending": "The organiser has yet to admit you.",
    "withdrawn": "You have withdrawn from this tournament. Join it again first.",
    "kicked": "The organiser has removed you from this tournament.",
}


def race_id_of(conn: Connection, id: str, number: int, player_id: str) -> str | None:
    whose = {"id": id, "round": number, "player_id": player_id}
    race_id: str | None = conn.scalar(_RACE_ID, whose)
    return race_id


def find_attempt(conn: Connection, id: str, number: int, player_id: str) -> Race | None:
    """The race that the player already has. It takes no lock, since a whole field asks at once."""
    load_for(conn, id, player_id).round(number)
    return load_attempt(conn, race_id_of(conn, id, number, player_id))


def attempt(
    conn: Connection,
    editor: RaceEditor,
    id: str,
    number: int,
    player: Player,
    origin: Origin,
    race_id: str,
    clock: Callable[[], int],
) -> tuple[Race, bool]:
    """The player's one race of a round, and whether it is new."""
    tournament, now = load_tournament(conn, id, lock=True), clock()
    require_reader(conn, tournament, player.id)
    round = tournament.round(number)
    if earlier_id := race_id_of(conn, id, number, player.id):
        if earlier := load_attempt(conn, earlier_id):
            return earlier, False
        conn.execute(delete(games).filter_by(tournament_id=id, round=number, player_id=player.id))
    _require_entrant(conn, tournament, player.id)
    _require_window(round, now)
    race = round_races.attempt(race_id, tournament, round, player, now)
    require_unseen(conn, player.id, race)
    add_race(conn, editor, race, now)
    record_origin(conn, race, origin)
    return race, True


def add_race(conn: Connection, editor: RaceEditor, race: Race, now: int) -> None:
    editor.add(conn, race, now)
    of_round = {"tournament_id": race.tournament_id, "round": race.round, "points": 0}
    rows = [{**of_round, "player_id": seat.player_id, "seat_id": seat.id} for seat in race.seats]
    conn.execute(insert(games), rows)


def resign_game(
    conn: Connection, editor: RaceEditor, tournament: Tournament, player_id: str, now: int
) -> None:
    """So that nobody waits for an entrant who has gone."""
    running = tournament.running
    if running and (race_id := race_id_of(conn, tournament.id, running.number, player_id)):
        with editor.editing(conn, race_id, now) as race:
            unseating.remove(race, player_id, now)


def export_batch(conn: Connection, id: str, number: int, after: object) -> Batch:
    """A round's races. Each is found by its first seat's player."""
    page = select(games.c.player_id, seats.c.race_id).join_from(games, seats)
    page = page.where(games.c.tournament_id == id, games.c.round == number, seats.c.number == 0)
    return read_batch(
        conn, page.where(games.c.player_id > (after or "")).order_by(games.c.player_id)
    )


def _require_entrant(conn: Connection, tournament: Tournament, player_id: str) -> None:
    entry = conn.execute(_ENTRY, {"id": tournament.id, "player_id": player_id}).first()
    if entry is None or entry.status != "entered":
        raise Refusal(ErrorCode.FORBIDDEN, _NOT_ENTERED[entry.status if entry else None])
    if entry.out_after:
        raise Refusal(ErrorCode.FORBIDDEN, f"You did not qualify in round {entry.out_after}.")


def _require_window(round: Round, now: int) -> None:
    if round.phase == "seating":
        message = f"Round {round.number} is still seating its entrants. Try again in a second."
        raise Refusal(ErrorCode.UNAVAILABLE, message, retry_after_s=1)
    if round.phase == "scheduled":
        why = "has yet to open"
    elif round.phase == "cancelled":
        why = "was cancelled"
    elif not round.is_open(now):
        why = "has closed"
    elif round.is_live:
        why = "is live, and was seated before you entered"
    else:
        return
    raise Refusal(ErrorCode.ROUND_NOT_OPEN, f"Round {round.number} {why}.")
