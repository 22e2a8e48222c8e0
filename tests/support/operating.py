"""Running `rushdeck` commands, and reading what a server reports."""

import asyncio
import json
import subprocess

from click.testing import CliRunner
from prometheus_client.parser import text_string_to_metric_families

from rushdeck.cli import main
from tests.support.process import RUSHDECK, clean_environment
from tests.support.programs import find_program

SLOW_PATIENCE_S = 120
"""For interpreters that are starting and for the solver, which a busy machine holds up most."""


async def at_length(check):
    """As `eventually`, but with that patience."""
    async with asyncio.timeout(SLOW_PATIENCE_S):
        while not (result := await check()):
            await asyncio.sleep(0.05)
    return result


async def invoke(*arguments):
    """In this process, which is quicker. A traceback fails the test."""
    arguments = [str(argument) for argument in arguments]
    return await asyncio.to_thread(CliRunner().invoke, main, arguments, catch_exceptions=False)


def one_line(result):
    """What a command that failed had to say."""
    assert result.exit_code == 1, result.output
    (line,) = result.output.splitlines()
    return line


async def refusal_of_serve(*arguments):
    """The one line with which a real `rushdeck serve` gives up."""
    process = await asyncio.create_subprocess_exec(
        *(*RUSHDECK, "serve", "--port", "0", "--pool-size", "0", *arguments),
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
        env=clean_environment(),
    )
    try:
        output, _ = await asyncio.wait_for(process.communicate(), SLOW_PATIENCE_S)
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()
    assert process.returncode == 1, output.decode()
    (line,) = output.decode().splitlines()
    return line


async def scrape(server):
    """Samples by name, with a label's value after a colon: `rushdeck_races:running`."""
    response = await server.http.get("/metrics")
    return {
        ":".join([sample.name, *sample.labels.values()]): sample.value
        for family in text_string_to_metric_families(response.text)
        for sample in family.samples
    }


def log_of(process):
    return [json.loads(line) for line in process.output.splitlines() if line.startswith("{")]


def make_certificate(folder):
    """The paths of a self-signed certificate for 127.0.0.1, and of its key."""
    certificate, key = str(folder / "certificate.pem"), str(folder / "key.pem")
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=x"
    command = [find_program("openssl"), *request.split(), "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*command, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    return certificate, key
