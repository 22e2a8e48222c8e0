import re

from tests.support.subprocesses import rushdeck


async def test_the_demo_races_verifies_and_leaves_nothing_behind(tmp_path):
    env = {"TMPDIR": str(tmp_path), "RUSHDECK_DATABASE_URL": f"sqlite:///{tmp_path}/mine.db"}
    options = ("--variant", "thieves-rush", "--seed", "example")  # The README's test has none.
    code, out, err = await rushdeck("demo", *options, cwd=tmp_path, env=env)
    assert (code, err) == (0, "")
    assert len(re.findall(r"^ *[1-4] +\w+ \(\w+\) +\d+ ", out, re.MULTILINE)) == 4
    assert re.search(r"Verified race \w+: thieves-rush, 4 seats", out)
    assert list(tmp_path.iterdir()) == []
