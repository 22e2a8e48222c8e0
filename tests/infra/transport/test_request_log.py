"""Request ids, the request log, and whose forwarded addresses are believed."""

import logging

import pytest

from rushdeck.infra.transport.uvicorn.server import HttpSettings, parse_proxies


@pytest.fixture
def logged(caplog):
    caplog.set_level(logging.INFO, "rushdeck")
    return lambda: [r for r in caplog.records if r.name == "rushdeck.api.request_log"]


async def test_a_request_is_logged_under_the_id_in_its_answer(sqlite_server, logged):
    race = await sqlite_server.lobby(await sqlite_server.guests(1))
    response = await sqlite_server.request("GET", f"/races/{race['id']}")
    record = logged()[-1]
    assert (record.message, record.status) == ("GET /api/v1/races/{race_id}", 200)
    assert (record.request, record.race) == (response.headers["X-Request-Id"], race["id"])
    assert len({record.request for record in logged()}) == len(logged()) == 3


@pytest.mark.parametrize(("sent", "kept"), [("a1-B2", True), ('" x=1', False), ("a" * 65, False)])
async def test_a_proxys_request_id_is_kept_if_it_is_plain(sqlite_server, sent, kept):
    response = await sqlite_server.http.get("/nowhere", headers={"X-Request-Id": sent})
    assert (response.headers["X-Request-Id"] == sent) is kept


async def test_moves_and_probes_log_nothing(sqlite_server, logged, caplog):
    ada = await sqlite_server.sign_up()
    race = await sqlite_server.race([ada])
    socket = await sqlite_server.socket(race, ada)
    assert (logged()[-1].status, logged()[-1].race) == (101, race["id"])
    caplog.clear()
    await socket.play(["d", "d"])
    await socket.move(3, "r")
    await sqlite_server.post(f"/races/{race['id']}/moves", ada, n=3, move="d")
    for path in ("/healthz", "/readyz", "/metrics"):
        await sqlite_server.http.get(path)
    assert caplog.messages == []


async def test_a_fault_is_logged_once_with_its_request(sqlite_server, caplog, monkeypatch):
    monkeypatch.delattr(type(sqlite_server.services.replays), "whole")
    response = await sqlite_server.request("GET", f"/races/{'a' * 20}/replay")
    (record,) = caplog.records
    caplog.clear()
    assert (response.status_code, record.exc_info[0]) == (500, AttributeError)
    assert (record.request, record.race) == (response.headers["X-Request-Id"], "a" * 20)


@pytest.mark.parametrize(
    ("trusted", "address"),
    [
        ("none", "127.0.0.1"),
        ("10.0.0.0/8", "127.0.0.1"),
        ("127.0.0.1", "10.1.2.3"),
        (" 127.0.0.1, 10.1.2.0/8 ::1", "203.0.113.9"),
    ],
)
async def test_only_a_trusted_proxy_names_the_client(
    sqlite_url, start_server, logged, trusted, address
):
    settings = HttpSettings(trusted_proxies=parse_proxies(trusted))
    server = await start_server(sqlite_url, settings=settings)
    forwarded = {"X-Forwarded-For": "198.51.100.1, 203.0.113.9, 10.1.2.3"}
    await server.request("GET", "/variants", headers=forwarded)
    await (await server.connect({"id": "a"}, additional_headers=forwarded)).close_code()
    assert [record.address for record in logged()] == [address] * 2
