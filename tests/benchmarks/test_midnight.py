from benchmarks.midnight import rush


async def test_a_few_players_go_through_a_daily_on_a_real_server():
    run = await rush("sqlite", 3, cores=None, within_s=0, moves=1)
    counts = {step: waits.count for step, waits in run.waits.items()}
    assert counts == {"enter": 3, "ack": 3, "end": 3, "first page": 3}
