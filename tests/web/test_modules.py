"""The modules that need no page are tested in Node; see unit/."""

import json
import subprocess
from pathlib import Path

import pytest

UNITS = sorted((Path(__file__).parent / "unit").glob("*.test.js"))


@pytest.mark.parametrize("unit", UNITS, ids=lambda path: path.name)
async def test_module(node, sqlite_server, unit):
    variants = json.dumps((await sqlite_server.get("/variants"))["variants"])
    run = subprocess.run(
        [node, "--test-reporter=tap", unit, variants], capture_output=True, text=True, check=False
    )
    assert run.returncode == 0, run.stdout + run.stderr
    assert "\nok 1 " in run.stdout
