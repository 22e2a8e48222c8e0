"""What follows from a game's end, written in the transaction that ends it."""

from sqlalchemy import Connection

from rushdeck.domain import pace
from rushdeck.domain.boards import results_of
from rushdeck.domain.race import Race, Seat
from rushdeck.store import ratings
from rushdeck.store.log import read_events
from rushdeck.store.placings import lock_entrants, place_rating, place_result
from rushdeck.store.results import add_results


def record(conn: Connection, race: Race, ended: list[Seat]) -> None:
    """Called once for each seat, with its whole log stored and before its row is saved.

    If the race is `finished`, these seats have just finished it.
    """
    for seat in ended:
        if seat.kind == "player" and pace.could_be_inhuman(seat.n, seat.time_ms):
            seat.flagged = pace.is_inhuman(read_events(conn, seat.id), seat.time_ms)
    if race.status != "finished" or not (race.rated or results_of(race)):
        return
    entrants = lock_entrants(conn, (seat.player_id for seat in race.seats))
    if race.rated:
        turn = ratings.take_turn(conn, race)
        if turn is None:
            race.rated = False
        else:
            ratings.rate(conn, race, turn)
            for seat in race.seats:
                if seat.player_id and not seat.provisional:
                    place_rating(conn, entrants[seat.player_id], race.variant)
    counted = results_of(race)
    add_results(conn, counted)
    for result in counted:
        place_result(conn, entrants[result.player_id], result)
