"""deploy/rushdeck.service, as far as systemd can judge it without being the init system."""

from pathlib import Path

from tests.support.programs import find_program
from tests.support.subprocesses import run_program

UNIT = Path(__file__).parents[2] / "deploy/rushdeck.service"
MAX_EXPOSURE = 20
"""Out of 100. A unit with no hardening has over 90."""


async def analyze(*arguments):
    return await run_program(find_program("systemd-analyze"), *arguments)


async def test_the_unit_is_valid(tmp_path):
    # A misspelt setting is only a warning, unless errors are asked for.
    verify = ("verify", "--recursive-errors=no")
    verified = await analyze(*verify, UNIT)
    assert verified.code == 0, verified.err
    misspelt = tmp_path / UNIT.name
    misspelt.write_text(UNIT.read_text().replace("ProtectHome", "ProtectHone"))
    assert (await analyze(*verify, misspelt)).code != 0


async def test_the_unit_is_hardened():
    judged = await analyze("security", "--offline=true", f"--threshold={MAX_EXPOSURE}", UNIT)
    assert judged.code == 0, judged.out + judged.err
