"""`create_app` under each kind of host."""

import asyncio
import contextlib
import os
import signal

import pytest
from fastapi import FastAPI
from prometheus_client import REGISTRY, Counter
from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect

from rushdeck.app import create_app
from rushdeck.client import Client
from rushdeck.features.replays.model.verify import verify_replay
from rushdeck.infra.db import server_lock
from rushdeck.infra.db.url import DatabaseError
from tests.support.api import Api
from tests.support.hosts import HostProcess, plain_uvicorn
from tests.support.vectors import line_ending_in

SEED, LINE = line_ending_in("won", "thieves-rush")
COMMANDS = {
    "uvicorn": "uvicorn --factory rushdeck.app:create_app --port {port}",
    "hypercorn": "hypercorn rushdeck.app:create_app() -b 127.0.0.1:{port} --graceful-timeout 15",
}


@pytest.fixture(autouse=True)
def environment(monkeypatch):
    for name in [name for name in os.environ if name.startswith("RUSHDECK_")]:
        if name != "RUSHDECK_TESTS_MAY_NOT_SKIP":
            monkeypatch.delenv(name)
    monkeypatch.setenv("RUSHDECK_POOL_SIZE", "0")


def in_starlette(rushdeck, path="/games/solitaire"):
    return Starlette(routes=[Mount(path, rushdeck)], lifespan=rushdeck.lifespan)


def in_fastapi(rushdeck):
    @contextlib.asynccontextmanager
    async def lifespan(site):
        async with rushdeck.lifespan():
            yield

    site = FastAPI(lifespan=lifespan)
    site.mount("/games/solitaire", rushdeck)
    return site


async def play_a_race(url):
    """With the Python client, through the inbox's socket and the race's."""
    async with Client(url) as ada, Client(url) as bo:
        await ada.sign_up("Ada")
        await bo.sign_up("Bo")
        async with contextlib.aclosing(bo.follow_inbox()) as inboxes:
            assert (await anext(inboxes)).races == []
            invite = [(await bo.account()).player.id]
            race = await ada.create_race("thieves-rush", seed=SEED, countdown_s=0, invite=invite)
            assert [each.race_id for each in (await anext(inboxes)).races] == [race.id]
        await bo.join(race.id)
        async with ada.connect(race.id) as winner, bo.connect(race.id) as rival:
            await winner.ready()
            await rival.ready()
            await winner.wait_for_start()
            await asyncio.gather(*map(winner.move, LINE))
            await rival.wait_until(lambda: rival.race.seats[0].n == len(LINE))
            await rival.resign()
            finished = await winner.wait_for_finish()
        assert [(seat.status, seat.rank) for seat in finished.seats] == [
            ("won", 1),
            ("resigned", 2),
        ]
        (exported,) = [replay async for replay in ada.export_player(finished.seats[0].player.id)]
        verify_replay(exported)


@pytest.mark.parametrize("host", COMMANDS)
async def test_a_race_is_played_under_another_servers_own_command(sqlite_url, host):
    command = ("-m", *COMMANDS[host].split())
    async with contextlib.aclosing(HostProcess(sqlite_url, command)) as server:
        await server.start()
        await play_a_race(server.url)
        ada = await server.sign_up()
        race = await server.race([ada])
        too_large = await server.connect(race)
        await too_large.raw.send("?" * 4097)
        assert await too_large.close_code() == 1009
        older, newer = await server.socket(race, ada), await server.socket(race, ada)
        assert await older.close_code() == 4409
        await newer.raw.close()
        # uvicorn raises the signal again once it has shut down.
        assert await server.stop() in (0, -signal.SIGTERM)


@pytest.mark.parametrize(
    ("mounted", "database_url"),
    [(in_starlette, "sqlite"), (in_fastapi, "postgresql")],
    indirect=["database_url"],
)
async def test_a_race_is_played_under_a_prefix(database_url, mounted):
    async with plain_uvicorn(mounted(create_app(database_url=database_url))) as url:
        await play_a_race(f"{url}/games/solitaire")


def test_a_race_is_played_under_the_test_client(sqlite_url):
    def until(socket, type, where=lambda message: True):
        messages = iter(socket.receive_json, None)
        return next(m for m in messages if m["type"] == type and where(m))

    with TestClient(create_app(database_url=sqlite_url)) as client:
        ada, bo = (client.post("/api/v1/players", json={"name": n}).json() for n in ("Ada", "Bo"))
        as_ada, as_bo = ({"Authorization": f"Bearer {who['token']}"} for who in (ada, bo))
        settings = {"variant": "thieves-rush", "seed": SEED, "countdown_s": 0}
        race = client.post("/api/v1/races", json=settings, headers=as_ada).json()
        path = f"/api/v1/races/{race['id']}"
        client.post(f"{path}/join", headers=as_bo)
        with (
            client.websocket_connect(f"{path}/ws") as winner,
            client.websocket_connect(f"{path}/ws") as rival,
            client.websocket_connect("/api/v1/me/ws") as inbox,
        ):
            inbox.send_json({"type": "hello", "token": bo["token"]})
            assert until(inbox, "inbox")["races"][0]["race_id"] == race["id"]
            for socket, who in ((winner, ada), (rival, bo)):
                socket.send_json({"type": "hello", "token": who["token"]})
                socket.send_json({"type": "ready"})
            until(winner, "state", lambda state: state["board"])
            for n, move in enumerate(LINE, 1):
                winner.send_json({"type": "move", "n": n, "move": move})
            assert until(winner, "ack", lambda ack: ack["n"] == len(LINE))["status"] == "won"
            until(rival, "moved", lambda moved: moved["events"][-1]["foundation"] == 104)
            rival.send_json({"type": "resign"})
            until(inbox, "inbox", lambda inbox: not inbox["races"])
        assert [seat["rank"] for seat in client.get(path).json()["seats"]] == [1, 2]


def test_what_the_server_says_of_its_own_addresses_has_the_prefix(sqlite_url):
    prefix = "/clubs/owls/solitaire"
    site = in_starlette(create_app(database_url=sqlite_url), "/clubs/{club}/solitaire")
    with TestClient(site) as client:
        assert client.get(prefix).url.path == f"{prefix}/"
        assert client.get(f"{prefix}/api/v1/variants").status_code == 200
        assert client.get(f"{prefix}/openapi.json").json()["servers"] == [{"url": prefix}]
        sockets = client.get(f"{prefix}/asyncapi.json").json()["servers"]
        assert sockets["tls"]["variables"]["prefix"]["default"] == prefix
        for path in ("docs", "docs/"):
            page = client.get(f"{prefix}/{path}")
            assert f"is under <code>{prefix}</code>" in page.text
            assert page.url.join("openapi.json").path == f"{prefix}/openapi.json"
        assert f"See {prefix}/docs." in client.get(f"{prefix}/nothing").json()["error"]["message"]
        with client.websocket_connect(f"{prefix}/ws") as socket:
            assert f"{prefix}/api/v1/me/ws" in socket.receive_json()["message"]


def test_a_servers_root_path_without_its_slash_leads_to_the_game(sqlite_url):
    with TestClient(create_app(database_url=sqlite_url), root_path="/games/solitaire") as client:
        page = client.get("/games/solitaire")
    assert (page.status_code, page.url.path) == (200, "/games/solitaire/")


def test_the_hosts_own_metrics_are_not_published(sqlite_url):
    sales = Counter("shop_sales", "Not ours to show.")
    try:
        with TestClient(create_app(database_url=sqlite_url)) as client:
            report = client.get("/metrics").text
    finally:
        REGISTRY.unregister(sales)
    assert "rushdeck_moves_total" in report
    assert "shop_sales" not in report


def test_a_host_that_forgets_the_lifespan_is_told_so(sqlite_url, caplog):
    advice = "lifespan=rushdeck.lifespan"
    forgetful = Starlette(routes=[Mount("/games", create_app(database_url=sqlite_url))])
    with TestClient(forgetful) as client:
        response = client.get("/games/")
        assert response.status_code == 500
        assert advice in response.json()["error"]["message"]
        with client.websocket_connect("/games/api/v1/me/ws") as socket:
            assert advice in socket.receive_json()["message"]
            with pytest.raises(WebSocketDisconnect):
                socket.receive_json()
    assert advice in caplog.text


def test_a_host_that_does_not_run_on_asyncio_is_told_so(sqlite_url):
    with pytest.raises(RuntimeError, match="runs on asyncio"):
        create_app(database_url=sqlite_url).lifespan().__aenter__().send(None)


def test_one_application_can_be_started_again_and_keeps_its_data(tmp_path):
    app = create_app(database_url=f"sqlite:///{tmp_path}/new.db")
    assert list(tmp_path.iterdir()) == []
    for status in (201, 409):
        with TestClient(app) as client:
            assert client.post("/api/v1/players", json={"name": "Ada"}).status_code == status


async def test_a_second_application_on_one_sqlite_file_is_refused(sqlite_url, monkeypatch):
    monkeypatch.setattr(server_lock.FileLock, "timeout_s", 0)
    first, second = (create_app(database_url=sqlite_url) for _ in range(2))
    async with first.router.lifespan_context(first):
        with pytest.raises(DatabaseError, match="Another Rushdeck server"):
            await second.lifespan().__aenter__()
        with pytest.raises(RuntimeError, match="already running"):
            await first.lifespan().__aenter__()


async def test_losing_the_database_to_another_server_stops_play_and_not_the_host(
    sqlite_url, monkeypatch, caplog
):
    async def taken(lock):
        return False

    monkeypatch.setattr(server_lock, "RENEW_EVERY_S", 0.01)
    rushdeck = create_app(database_url=sqlite_url)
    lifespan = rushdeck.lifespan()
    await lifespan.__aenter__()
    async with (
        plain_uvicorn(Starlette(routes=[Mount("", rushdeck)])) as url,
        contextlib.aclosing(Api(url)) as api,
    ):
        inbox = await api.inbox(await api.sign_up())
        monkeypatch.setattr(server_lock, "_wait_for", taken)
        assert await inbox.close_code() == 1012
        assert (await api.http.get("/readyz")).status_code == 503
    with pytest.raises(server_lock.InUse):
        await lifespan.__aexit__(None, None, None)
    assert "has taken the database" in caplog.text


def test_an_argument_goes_before_the_environment_and_that_before_the_default(
    sqlite_url, monkeypatch
):
    monkeypatch.setenv("RUSHDECK_DATABASE_URL", sqlite_url)
    monkeypatch.setenv("RUSHDECK_MAX_BODY_BYTES", "10")
    monkeypatch.setenv("RUSHDECK_SIGN_UPS_PER_HOUR", "1")
    monkeypatch.setenv("RUSHDECK_NO_RATE_LIMITS", "true")
    origins = ["https://one.example", "https://two.example/"]
    app = create_app(max_body_bytes=100, no_rate_limits=False, cors_origins=origins)
    with TestClient(app, headers={"Origin": "https://two.example"}) as client:
        first, second = (client.post("/api/v1/players", json={"name": n}) for n in ("Ada", "Bo"))
    assert (first.status_code, second.status_code) == (201, 429)
    assert first.headers["Access-Control-Allow-Origin"] == "https://two.example"


@pytest.mark.parametrize(
    ("settings", "error", "words"),
    [
        ({"pool_sise": 1}, TypeError, "no setting 'pool_sise'. Did you mean 'pool_size'"),
        ({"port": 80}, TypeError, "no setting 'port'"),
        ({"max_sockets": 0}, ValueError, "max_sockets: 0 is not in the range"),
        ({"pool_size": 1.5}, ValueError, "pool_size: '1.5' is not a valid integer"),
        ({"cors_origins": "example.com"}, ValueError, "cors_origins: .* is not an origin"),
        ({"database_url": "mysql://host/db"}, ValueError, "SQLite or PostgreSQL, not mysql"),
    ],
)
def test_a_bad_setting_is_refused_by_name(settings, error, words):
    with pytest.raises(error, match=words):
        create_app(**settings)


def test_a_bad_variable_is_refused_by_name(monkeypatch):
    monkeypatch.setenv("RUSHDECK_POOL_SIZE", "many")
    with pytest.raises(ValueError, match="RUSHDECK_POOL_SIZE: 'many'"):
        create_app()
