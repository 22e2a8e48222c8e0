"""What `rushdeck serve` tells its operator."""

import asyncio
import resource
import signal
import socket

import psutil
import pytest

from rushdeck.infra.db.server_lock import AdvisoryLock, FileLock
from tests.support.broker import PASSWORD, BrokerProcess
from tests.support.cluster import query
from tests.support.operating import invoke, log_of, one_line, refusal_of_serve
from tests.support.programs import free_port


async def refusal(*arguments):
    return one_line(await invoke("serve", "--port", 0, *arguments))


async def test_it_says_where_it_listens_and_logs_json_without_secrets(
    postgresql_url, start_process
):
    with BrokerProcess() as broker:
        url = postgresql_url.replace("@", ":hunter2@")
        server = await start_process(url, "--broker-url", broker.url, "--log-level", "debug")
        ada = await server.sign_up()
        race = await server.race([ada])
        await (await server.socket(race, ada)).play(["d"])
        await server.request("PUT", "/me/password", ada, json={"password": "correct horse"})
        await server.post("/tokens", name=ada.name, password="correct horse")
        await server.request("GET", f"/races/{ada.token}?token={ada.token}")
        assert await server.stop(signal.SIGINT) == 0

    assert [line for line in server.output.splitlines() if not line.startswith("{")] == [
        f"Rushdeck is listening on {server.url}",
        f"Its database is {postgresql_url.replace('@', ':***@')}",
        f"Its broker is valkey://127.0.0.1:{broker.port}",
    ]
    of_the_race = [line for line in log_of(server) if line.get("race") == race["id"]]
    assert [line["status"] for line in of_the_race if line["request"]] == [200, 101]
    [(seed,)] = await query(postgresql_url, "SELECT seed FROM races")
    for secret in ("hunter2", PASSWORD, ada.token, "correct horse", seed):
        assert secret not in server.output


async def test_a_second_server_is_refused_but_a_restart_after_a_crash_is_not(
    database_url, fork_server, monkeypatch
):
    for lock in (FileLock, AdvisoryLock):  # Only the second server, which runs here, has none.
        monkeypatch.setattr(lock, "timeout_s", 0)
    server = await fork_server(database_url)
    line = await refusal("--database-url", database_url)
    assert line.startswith(f"Error: Another Rushdeck server is using {database_url}. ")
    await server.sign_up()
    await server.kill()
    await server.start()
    await server.sign_up()


async def test_the_site_takes_its_name_and_contact_and_may_be_closed(sqlite_url, fork_server):
    named = ("--site-name", " Night  Owls", "--contact", "mailto:help@example.org")
    server = await fork_server(sqlite_url, *named, "--no-sign-up")
    site = {"name": "Night Owls", "contact": "help@example.org", "sign_up_open": False}
    assert await server.get("/site") == site
    for flag, bad in (("--site-name", "x" * 41), ("--contact", "javascript:alert(1)//@a")):
        assert f"Invalid value for '{flag}'" in (await invoke("serve", flag, bad)).output


async def test_a_port_in_use_is_refused_before_a_database_is_made(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port, url = taken.getsockname()[1], f"sqlite:///{tmp_path}/new.db"
        line = await refusal_of_serve("--port", str(port), "--database-url", url)
    assert line.startswith(f"Error: Cannot listen on 127.0.0.1:{port}: the port is in use.")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("rushdeck.db", "cannot be read"),
        ("mysql://ada:hunter2@127.0.0.1/x", "not mysql"),
        ("sqlite://rushdeck.db", "three slashes"),
        ("sqlite:///{folder}/missing/x.db", "does not exist"),
        ("sqlite:///{folder}/notes.txt", "not a database"),
        ("sqlite:///{folder}", "unable to open"),
        ("postgres://ada:hunter2@127.0.0.1:{closed}/x", "refused"),
        ("postgres://ada@127.0.0.1:{closed}/x?password=hunter2&sslmode=disable", "refused"),
        ("postgres://ada:hunter2@127.0.0.1:port/x", "cannot be read"),
        ("postgres://ada:1@hunter2@127.0.0.1:{closed}/x", "%40"),
    ],
)
async def test_a_wrong_database_url_gets_one_line(tmp_path, url, cause):
    (tmp_path / "notes.txt").write_text("These are somebody's notes. " * 100)
    line = await refusal("--database-url", url.format(folder=tmp_path, closed=free_port()))
    assert cause in line
    assert "hunter2" not in line
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


@pytest.mark.parametrize("host", ["http://127.0.0.1", "127.0.0.1:8000"])
async def test_a_host_with_more_than_an_address_gets_one_line(sqlite_url, host):
    line = await refusal("--host", host, "--database-url", sqlite_url)
    assert line.endswith("--host takes only an address or a name, such as 0.0.0.0.")


async def test_a_database_that_postgresql_does_not_have_gets_one_line(postgresql):
    line = await refusal("--database-url", postgresql.url("typo").replace("@", ":hunter2@"))
    assert line.endswith('database "typo" does not exist')
    assert "hunter2" not in line


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("127.0.0.1:{open}", "cannot be read"),
        ("redis://:hunter2@127.0.0.1:{closed}", "the connection was refused"),
        ("redis://:hunter2@127.0.0.1:{open}", "the password is wrong or missing"),
        ("valkey://127.0.0.1:{open}", "the password is wrong or missing"),
    ],
)
async def test_a_wrong_broker_url_gets_one_line(sqlite_url, url, cause):
    with BrokerProcess() as broker:
        url = url.format(open=broker.port, closed=free_port())
        line = await refusal("--database-url", sqlite_url, "--broker-url", url)
    assert cause in line
    assert "hunter2" not in line


async def test_workers_need_postgresql_and_a_broker(sqlite_url):
    assert "use PostgreSQL" in await refusal("--workers", 2, "--database-url", sqlite_url)
    url = f"postgresql://127.0.0.1:{free_port()}/x"
    assert "--broker-url" in await refusal("--workers", 2, "--database-url", url)


@pytest.mark.parametrize(
    ("option", "value"),
    [("--trusted-proxies", "10.0.0.1,proxy"), ("--root-path", "/a b"), ("--workers", "0")],
)
async def test_a_mistyped_setting_is_named(option, value):
    result = await invoke("serve", option, value)
    assert result.exit_code == 2
    assert option in result.output.splitlines()[-1]


@pytest.mark.skipif(not hasattr(psutil.Process, "rlimit"), reason="Needs Linux")
async def test_it_raises_its_limit_of_open_files(sqlite_url, start_process):
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (512, hard))
    try:
        server = await start_process(sqlite_url)
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))
    assert psutil.Process(server.process.pid).rlimit(resource.RLIMIT_NOFILE) == (hard, hard)


async def test_sigterm_answers_what_it_took_and_waits_for_no_slow_client(sqlite_url, fork_server):
    server = await fork_server(sqlite_url, "--request-timeout-s", "600", "--log-format", "text")
    ada = await server.sign_up()
    race = await server.race([ada])
    socket = await server.socket(race, ada)
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    writer.write(b"POST /api/v1/players HTTP/1.1\r\nContent-Length: 9\r\n")
    writer.write(b"Expect: 100-continue\r\n\r\n")
    await reader.readuntil(b"Continue\r\n\r\n")

    for n in range(1, 61):
        await socket.send("move", n=n, move="d")
    await socket.next("ack")
    assert await server.stop() == 0
    assert await socket.close_code() == 1012
    assert (await reader.read()).startswith(b"HTTP/1.1 503 ")
    writer.close()

    await server.start()
    acked = [message["n"] for message in socket.seen if message["type"] == "ack"]
    assert (await server.get(f"/races/{race['id']}/board", ada))["n"] == acked[-1]
    assert " info POST /api/v1/players request=" in server.output
    assert " info Shutting down. sockets=1" in server.output
