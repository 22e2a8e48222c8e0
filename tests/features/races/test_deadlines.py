from rushdeck.features.races.model.lifecycle import OUTAGE_MS


async def test_a_long_sweep_is_not_an_outage(sqlite_server):
    server, sweep = sqlite_server, sqlite_server.services.deadlines.sweep
    race = await server.race(await server.guests(2))
    async with sweep.lock:
        for _ in range(3):
            server.clock.advance(OUTAGE_MS / 2000)
            for job in server.services.scheduler.jobs:
                if job is not sweep:
                    await job.run()
    await server.run_jobs()
    assert not (await server.get(f"/races/{race['id']}"))["outage"]
