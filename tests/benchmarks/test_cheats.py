from benchmarks.cheats.__main__ import report, simulate
from benchmarks.cheats.judging import Outcome
from benchmarks.cheats.players import CHEATS


async def test_a_small_field_is_judged_and_a_missed_target_fails(capsys):
    outcomes = await simulate("smoke", deals=1, scale=0.03)
    assert report(outcomes), capsys.readouterr().out

    assert not report([*outcomes, Outcome("Very fast", flagged=False, codes=["even_pace"])])
    assert not report([*outcomes, Outcome(next(iter(CHEATS)), flagged=False, codes=[])])
    assert capsys.readouterr().out.count("MISSED") == 2
