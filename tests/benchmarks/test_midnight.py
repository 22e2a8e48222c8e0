import asyncio

from benchmarks.midnight import costs, rush


async def test_a_few_players_go_through_a_daily_on_real_servers():
    cpu_ms, run = await asyncio.gather(
        costs("sqlite", 2, cores=None), rush("sqlite", 3, cores=None, within_s=0, moves=1)
    )
    assert list(cpu_ms) == ["enter", "end", "first page", "replay", "replay again"]
    assert cpu_ms["enter"] > 0
    counts = {step: waits.count for step, waits in run.waits.items()}
    assert counts == {"enter": 3, "ack": 3, "end": 3, "first page": 3}
