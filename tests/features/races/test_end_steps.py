from rushdeck.features.races.model import lifecycle
from rushdeck.features.races.store.write import EndSteps, RaceEditor


async def test_each_step_runs_once_in_order_and_what_it_changes_is_stored(server):
    players, calls = await server.guests(2), []

    def flag(conn, race, seat):
        calls.append(f"game {seat.number}")
        seat.flagged = True

    def noting(name):
        return lambda conn, race: calls.append((name, [seat.rank for seat in race.seats]))

    steps = EndSteps(after_game=[flag], after_race=[noting("a"), noting("b")])
    editor = RaceEditor(steps, server.clock.read)
    race = await server.race(players)
    for player in (*players, *players):

        def resign(race, now, player=player):
            lifecycle.resign(race, player.id, now)

        await server.db.write(editor.edit, race["id"], server.clock.now, resign)
    assert calls == ["game 0", "game 1", ("a", [1, 1]), ("b", [1, 1])]
    stored = await server.get(f"/races/{race['id']}")
    assert [seat["flagged"] for seat in stored["seats"]] == [True, True]
