"""deploy/nginx-site.conf: one server behind real nginx, with TLS and a path prefix."""

import contextlib
import re
import ssl
from pathlib import Path

import httpx
import pytest

from rushdeck.infra.transport.uvicorn.server import raise_open_file_limit
from tests.support.api import PATIENCE_S, Api
from tests.support.limits import refusal_of
from tests.support.nginx import Nginx, whole_configuration
from tests.support.operating import make_certificate
from tests.support.programs import free_port

SITE = Path(__file__).parents[2] / "deploy" / "nginx-site.conf"


class TlsApi(Api):
    def __init__(self, url, certificate):
        super().__init__(url)
        self._tls = ssl.create_default_context(cafile=certificate)
        self.http = self.client_at("127.0.0.1")

    def client_at(self, address):
        transport = httpx.AsyncHTTPTransport(verify=self._tls, local_address=address)
        return httpx.AsyncClient(base_url=self.url, transport=transport, timeout=PATIENCE_S)

    async def connect(self, race, **options):
        return await super().connect(race, ssl=self._tls, **options)


@pytest.fixture(params=["/solitaire", ""], ids=["prefix", "root"])
def prefix(request):
    return request.param


@pytest.fixture
async def backend(prefix, sqlite_url, fork_server):
    strict = ("--sign-ups-per-hour", "2", "--socket-origins", "https://elsewhere.example")
    return await fork_server(sqlite_url, "--root-path", prefix, *strict)


@pytest.fixture
async def site(prefix, backend, tmp_path):
    port, (certificate, key) = free_port(), make_certificate(tmp_path)
    changes = {
        "listen 443": f"listen 127.0.0.1:{port}",
        "127.0.0.1:8000": f"127.0.0.1:{backend.port}",
        "/etc/ssl/rushdeck/fullchain.pem": certificate,
        "/etc/ssl/rushdeck/privkey.pem": key,
    }
    advised = "\n".join(re.findall(r"(?m)^#     ((?:worker_|events ).*)", SITE.read_text()))
    configuration = whole_configuration(SITE.read_text().replace("/solitaire", prefix), advised)
    with Nginx(configuration, changes, port, tmp_path):
        url = f"https://127.0.0.1:{port}{prefix}"
        async with contextlib.aclosing(TlsApi(url, certificate)) as site:
            yield site


async def test_a_race_is_played_from_the_sites_own_origin(site, prefix):
    ada, bob = await site.guests(2)
    race = await site.race([ada, bob])
    socket = await site.socket(race, ada, origin=site.url.removesuffix(prefix))
    await socket.play(["d", "d"])
    await site.post(f"/races/{race['id']}/moves", bob, n=1, move="d")
    assert [(event["seat"], event["n"]) for event in await socket.events(1)] == [(1, 1)]
    assert await (await site.connect(race, origin="https://a.example")).close_code() == 4403
    assert await site.refused("GET", "/nothing") == (404, "not_found")


async def test_the_page_and_the_docs_link_only_to_what_is_served(site, prefix):
    for url, least in ((site.url, 20), (f"{site.url}/docs", 3)):
        page = await site.http.get(url, follow_redirects=True)
        links = set(re.findall(r'(?:href|src)="(?!#|data:)([^"]+)"', page.text))
        assert len(links) >= least
        for link in links:
            assert (await site.http.get(page.url.join(link))).status_code == 200, link

    assert (await site.http.get("/openapi.json")).json()["servers"] == [{"url": prefix or "/"}]
    sockets = (await site.http.get("/asyncapi.json")).json()["servers"]["tls"]
    assert sockets["variables"]["prefix"]["default"] == prefix
    assert (await site.http.get("/metrics")).status_code == 404


async def test_limits_count_each_client_and_not_the_proxy_or_a_claimed_address(site):
    statuses = []
    for number, address in enumerate(["127.0.0.2"] * 3 + ["127.0.0.3"]):
        async with site.client_at(address) as client:
            claimed = {"X-Forwarded-For": f"203.0.113.{number}"}
            body = {"name": f"Ada {number}"}
            response = await client.post("/api/v1/players", json=body, headers=claimed)
        statuses.append(response.status_code)
    assert statuses == [201, 201, 429, 201]


async def test_nginxs_own_failures_are_the_usual_errors(site, backend):
    assert (await site.http.get("/healthz", headers={"Cookie": "a" * 30_000})).is_success
    cookie = {"Cookie": "a" * 40_000}
    assert await site.refused("GET", "/variants", headers=cookie) == (431, "too_large")
    assert await site.refused("GET", "/" + "a" * 40_000) == (431, "too_large")
    assert await site.refused("POST", "/players", content=b" " * 5_000_000) == (413, "too_large")
    await backend.kill()
    response = await site.request("POST", "/players", json={"name": "Ada"})
    assert refusal_of(response) == (503, "unavailable", 1)


@pytest.mark.parametrize("prefix", [""], ids=["root"])
async def test_with_the_advised_settings_one_worker_takes_more_than_debians_380(site):
    raise_open_file_limit()
    race = await site.race(await site.guests(1))
    sockets = []
    for _ in range(400):
        sockets.append(await site.connect(race))
        await sockets[-1].raw.send('{"type": "hello"}')
    for socket in sockets:
        assert '"state"' in await socket.raw.recv()
    assert {socket.raw.close_code for socket in sockets} == {None}
