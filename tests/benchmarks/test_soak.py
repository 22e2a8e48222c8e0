from benchmarks.soak import soak
from tests.support.programs import find_program


async def test_races_are_played_out_and_seats_that_are_still_cached_are_noticed():
    find_program("valkey-server", "redis-server")
    run = await soak(races=3, settle_s=0, cores=None)
    assert (run.finished, run.faults) == (3, [])
    assert run.before["tasks"] > 0
    assert (run.before["cached seats"], run.after["cached seats"]) == (0, 6)
    assert "Not back near the start: cached seats." in run.shortfalls()
