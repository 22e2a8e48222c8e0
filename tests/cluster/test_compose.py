"""docker-compose.yml: Compose accepts it, and its topology works as plain processes."""

import asyncio
import contextlib
import functools
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from tests.support.api import Api
from tests.support.broker import PASSWORD, BrokerProcess
from tests.support.cluster import Crowd, stock
from tests.support.nginx import Nginx
from tests.support.operating import log_of
from tests.support.process import clean_environment
from tests.support.programs import free_port

ROOT = Path(__file__).parents[2]
SECRETS = {"POSTGRES_PASSWORD": "databasesecret", "VALKEY_PASSWORD": PASSWORD}
SERVERS = ("server1", "server2")


@functools.cache
def find_compose():
    for command in (["docker", "compose"], ["docker-compose"]):
        if shutil.which(command[0]):
            usage = subprocess.run([*command, "config", "--help"], capture_output=True).stdout
            if b"--format" in usage:
                return command
    pytest.skip("Docker Compose 2 or later is not installed")


def compose_config(**variables):
    """Compose needs no Docker engine for this."""
    inherited = {k: v for k, v in clean_environment().items() if k not in SECRETS}
    return subprocess.run(
        [*find_compose(), "--env-file", "/dev/null", "config", "--format", "json"],
        cwd=ROOT,
        env=inherited | variables,
        capture_output=True,
        text=True,
    )


@pytest.fixture(scope="module")
def services():
    done = compose_config(**SECRETS)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)["services"]


@pytest.mark.parametrize("missing", SECRETS)
def test_no_password_has_a_default(missing):
    done = compose_config(**{name: value for name, value in SECRETS.items() if name != missing})
    assert done.returncode != 0
    assert missing in done.stderr


def test_only_the_proxy_is_published_and_only_it_is_trusted(services):
    assert [name for name, service in services.items() if "ports" in service] == ["proxy"]
    proxy = services["proxy"]["networks"]["default"]["ipv4_address"]
    assert {services[name]["environment"]["RUSHDECK_TRUSTED_PROXIES"] for name in SERVERS} == {
        proxy
    }


def test_the_database_is_kept_and_the_image_does_not_run_as_root(services):
    assert [volume["type"] for volume in services["postgres"]["volumes"]] == ["volume"]
    assert re.findall(r"^USER (.*)", (ROOT / "Dockerfile").read_text(), re.M) == ["10001"]


def passes_the_images_health_check(server):
    (command,) = re.findall(r"^HEALTHCHECK .* CMD (.*)", (ROOT / "Dockerfile").read_text(), re.M)
    command = [sys.executable, *json.loads(command)[1:]]
    environment = clean_environment(RUSHDECK_PORT=str(server.port))
    return subprocess.run(command, env=environment, capture_output=True).returncode == 0


@pytest.fixture
async def topology(services, postgresql_url, fork_server, tmp_path):
    """Each service with the file's own settings, but for where the others are."""
    with BrokerProcess(*services["valkey"]["command"][1:]) as broker:

        def start(name):
            env = services[name]["environment"] | {"RUSHDECK_TRUSTED_PROXIES": "127.0.0.1"}
            here = f"127.0.0.1:{broker.port}"
            env["RUSHDECK_BROKER_URL"] = env["RUSHDECK_BROKER_URL"].replace("valkey:6379", here)
            return fork_server(postgresql_url, env=env)

        servers = await asyncio.gather(*map(start, SERVERS))
        (mounted,), (published,) = services["proxy"]["volumes"], services["proxy"]["ports"]
        port = free_port()
        changes = {f"listen {published['target']};": f"listen 127.0.0.1:{port};"}
        for name, server in zip(SERVERS, servers, strict=True):
            changes[f"server {name}:8000 "] = f"server 127.0.0.1:{server.port} "
        with Nginx(Path(mounted["source"]).read_text(), changes, port, tmp_path):
            async with contextlib.aclosing(Api(f"http://127.0.0.1:{port}")) as proxy:
                yield proxy, servers


async def test_races_go_on_behind_the_proxy_through_an_upgrade(topology, postgresql_url):
    proxy, servers = topology
    await stock(postgresql_url)
    crowd = Crowd([proxy])
    await crowd.add_rated_match(postgresql_url)
    await crowd.add_race(seats=3)
    async with crowd.playing():
        assert all(any(line.get("status") == 101 for line in log_of(s)) for s in servers)
        for server in servers:
            await server.stop()
            assert not passes_the_images_health_check(server)
            await proxy.guests(3)
            await crowd.makes_progress()
            await server.start()
            assert passes_the_images_health_check(server)
    await crowd.check(proxy)
    await crowd.check_ratings(proxy)


async def test_the_proxy_names_the_client_hides_metrics_and_fails_in_json(topology):
    proxy, servers = topology
    elsewhere = httpx.AsyncHTTPTransport(local_address="127.0.0.2")
    async with httpx.AsyncClient(transport=elsewhere, base_url=proxy.url) as client:
        response = await client.get("/api/v1/variants", headers={"X-Forwarded-For": "203.0.113.9"})
    assert (await proxy.http.get("/metrics")).json()["error"]["code"] == "not_found"
    assert await proxy.refused("POST", "/players", content=b" " * 70_000) == (413, "too_large")

    await asyncio.gather(*(server.stop() for server in servers))
    assert await proxy.refused("GET", "/variants") == (503, "unavailable")
    addresses = {line.get("request"): line.get("address") for s in servers for line in log_of(s)}
    assert addresses[response.headers["X-Request-Id"]] == "127.0.0.2"
