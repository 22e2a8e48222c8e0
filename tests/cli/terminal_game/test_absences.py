from datetime import timedelta

from msgspec.structs import replace

from rushdeck.cli.terminal_game.absences import Absences
from rushdeck.client import Client


async def test_a_player_who_is_moving_or_thinking_is_not_called_away(sqlite_server):
    made = await sqlite_server.race(await sqlite_server.guests(1))
    async with Client(sqlite_server.url) as client:
        race = await client.race(made["id"])
    (seat,) = race.seats

    def at(seconds):
        return race.starts_at + timedelta(seconds=seconds)

    absences = Absences()
    absences.note_moves(race, at(0))
    assert absences.first(race, at(0)) == (seat.player, at(120))

    moved = replace(race, seats=[replace(seat, n=1, away_since=at(100), claimable_at=at(220))])
    absences.note_moves(moved, at(100))
    assert absences.first(moved, at(110)) is None
    assert absences.first(moved, at(130)).claimable_at == at(220)

    connected = replace(race, seats=[replace(seat, n=1, away_since=None, claimable_at=at(700))])
    assert absences.first(connected, at(699)) is None
    assert absences.first(connected, at(700)).claimable_at == at(700)

    seats = [seat, replace(moved.seats[0], seat=1)]
    table = replace(race, tournament_id="friday", seats=seats)
    assert Absences().first(table, at(130)).claimable_at == at(220)
    assert Absences().first(replace(table, seats=[seat, *connected.seats]), at(130)) is None
