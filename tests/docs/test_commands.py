"""The commands in the README and the docs, run in order as a reader would.

A `sh` block is run, unless the line before it is `<!-- not run: why -->`. A `text` block must then
be in the output. A `python` block is saved under the file name that the line above it gives.
"""

import asyncio
import os
import re
import shutil
import signal
import sys
from datetime import UTC, datetime
from pathlib import Path

import pytest

from rushdeck.client.links import parse_link
from tests.support.competition import stock
from tests.support.process import clean_environment
from tests.support.programs import find_program, free_port
from tests.support.server import ManualClock
from tests.support.subprocesses import COMMAND_TIMEOUT_S, run_program

ROOT = Path(__file__).parents[2]
BLOCK = re.compile(r"([^\n]*)\n+```(\w+)\n(.*?)^```", re.DOTALL | re.MULTILINE)
SERVING = re.compile(r"^((?:scripts/serve|rushdeck serve)[^#\n]*).*$", re.MULTILINE)
IN_ANOTHER_TERMINAL = r"""\1 >server.log 2>&1 &
server=$!
trap 'kill $server; wait $server' EXIT
until curl -fs http://127.0.0.1:$RUSHDECK_PORT/readyz; do kill -0 $server; sleep 0.2; done"""


@pytest.fixture
def clone(tmp_path):
    """A clone whose environment is the one that the tests run in, so that nothing is installed."""
    if sys.prefix == sys.base_prefix:
        pytest.skip("The docs' commands need the tests to run in a virtual environment")
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    (tmp_path / "scripts/setup").write_text("#!/bin/sh\n")
    (tmp_path / ".venv").symlink_to(sys.prefix)
    for name in ("pyproject.toml", "examples", "tests"):
        (tmp_path / name).symlink_to(ROOT / name)
    return tmp_path


def blocks_of(page, address):
    text = (ROOT / page).read_text(encoding="utf-8").replace("127.0.0.1:8000", address)
    return [block for block in BLOCK.findall(text) if not block[0].startswith("<!-- not run")]


async def run_script(script, clone, port):
    find_program("curl")
    env = clean_environment(
        RUSHDECK_PORT=str(port),
        RUSHDECK_SERVER=f"http://127.0.0.1:{port}",
        RUSHDECK_CONFIG_DIR=str(clone / "config"),
        RUSHDECK_POOL_SIZE="0",
        # Or the tests would run themselves for ever.
        PYTEST_ADDOPTS="--collect-only --noconftest tests/rules/test_notation.py",
        no_proxy="127.0.0.1",
    )
    shell = await asyncio.create_subprocess_exec(
        *(find_program("bash"), "-euo", "pipefail", "-c", script),
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
        cwd=clone,
        env=env,
        start_new_session=True,
    )
    try:
        output, _ = await asyncio.wait_for(shell.communicate(), COMMAND_TIMEOUT_S)
    except TimeoutError:
        os.killpg(shell.pid, signal.SIGKILL)
        raise
    assert shell.returncode == 0, output.decode()
    return output.decode()


async def test_the_commands_of_the_readme_and_then_of_the_tutorial_work(clone):
    """In one clone, so that neither may take a name that the other needs."""
    await follow("README.md", clone, proof="Verified race")
    await follow("docs/tutorial.md", clone, proof="My bot placed")


async def follow(page, clone, proof):
    port = free_port()
    commands, expected = [], [proof]
    for line_above, language, text in blocks_of(page, f"127.0.0.1:{port}"):
        if language == "sh":
            commands.append(SERVING.sub(IN_ANOTHER_TERMINAL, text))
        elif language == "text":
            expected.append(text.strip())
        elif language == "python":
            (clone / re.search(r"`(\w+\.py)`", line_above)[1]).write_text(text)
    output = await run_script("\n".join(commands), clone, port)
    assert [text for text in expected if text not in output] == []


async def test_the_program_in_the_clients_manual_works(sqlite_server):
    blocks = blocks_of("docs/client.md", sqlite_server.url.removeprefix("http://"))
    (program,) = [text for _, language, text in blocks if language == "python"]
    code, out, _ = await run_program(sys.executable, "-c", program)
    assert code == 0
    assert re.fullmatch(r"Drew \w\w\n", out)


async def test_the_tests_in_the_guide_to_embedding_pass(tmp_path):
    blocks = blocks_of("docs/embedding.md", address="")
    programs = [text for _, language, text in blocks if language == "python"]
    (tmp_path / "test_guide.py").write_text("\n".join(programs))
    plugins = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_PLUGINS": "pytest_asyncio.plugin"}
    finished = await run_program(sys.executable, "-m", "pytest", cwd=tmp_path, env=plugins)
    assert "3 passed in" in finished.out, finished.out


async def test_the_program_in_the_organisers_guide_works(sqlite_url, start_server):
    server = await start_server(sqlite_url, clock=ManualClock(datetime.now(UTC)))
    await stock(server)
    blocks = blocks_of("docs/tournaments.md", server.url.removeprefix("http://"))
    (program,) = [text for _, language, text in blocks if language == "python"]
    link = parse_link((await run_program(sys.executable, "-c", program)).out.splitlines()[-1])
    assert (await server.get(f"/tournaments/{link.tournament_id}"))["round_count"] == 3
