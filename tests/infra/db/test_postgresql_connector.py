"""The URLs that managed services hand out, and PgBouncer, against real servers."""

import asyncio
import contextlib
import socket
from pathlib import Path
from urllib.parse import quote

import pytest
from sqlalchemy import text

from rushdeck.infra.db.connect import open_database
from rushdeck.infra.db.postgresql_connector import Connector
from rushdeck.infra.db.url import DatabaseError, parse_url
from tests.support.cluster import query
from tests.support.forked import fork_server as fork_server
from tests.support.operating import invoke, make_certificate, one_line, refusal_of_serve
from tests.support.postgresql import Postgresql
from tests.support.programs import free_port

IS_ENCRYPTED = "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()"


@pytest.fixture(scope="module")
def managed(tmp_path_factory):
    """The parts of URLs to a server that has TLS and a Unix socket."""
    certificate, key = make_certificate(tmp_path_factory.mktemp("tls"))
    server = Postgresql(settings="ssl = on\nunix_socket_directories = '{folder}'\n")
    server.add_file("data/server.crt", Path(certificate).read_bytes())
    server.add_file("data/server.key", Path(key).read_bytes())
    with server:
        yield {
            "host": f"127.0.0.1:{server.port}",
            "port": server.port,
            "closed": f"127.0.0.1:{free_port()}",
            "folder": quote(str(server.folder), safe=""),
            "authority": certificate,
        }


@pytest.fixture
def silent_host():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield f"127.0.0.1:{listener.getsockname()[1]}"


async def ask(url, question):
    async with contextlib.aclosing(await open_database(url)) as db:
        return await db.read(lambda conn: conn.scalar(text(question)))


@pytest.mark.parametrize(
    ("rest", "question", "answer"),
    [
        ("{host}/postgres?sslmode=verify-full&sslrootcert={authority}", IS_ENCRYPTED, True),
        ("{host}/postgres?channel_binding=require&sslrootcert={authority}", IS_ENCRYPTED, True),
        ("{host}/postgres?ssl=true&channel_binding=prefer&keepalives=1", IS_ENCRYPTED, True),
        ("{host}/postgres?sslmode=disable&connect_timeout=0", IS_ENCRYPTED, False),
        ("{host}/postgres", "SHOW application_name", "rushdeck"),
        ("{host}/postgres?application_name=game%20one", "SHOW application_name", "game one"),
        ("{host}/postgres?options=-c%20work_mem%3D7MB", "SHOW work_mem", "7MB"),
        ("{closed},{host}/postgres", IS_ENCRYPTED, True),
        ("{folder}:{port}/postgres", "SELECT inet_client_addr()", None),
        ("/postgres?host={folder}&port={port}", "SELECT inet_client_addr()", None),
    ],
)
async def test_what_libpq_takes_works(managed, rest, question, answer):
    assert await ask(f"postgres://rushdeck@{rest.format(**managed)}", question) == answer


@pytest.mark.parametrize(
    "options", ["sslmode=require&channel_binding=require", "sslrootcert=system"]
)
async def test_the_systems_authorities_are_used_and_must_know_the_server(
    managed, monkeypatch, options
):
    url = f"postgres://rushdeck@{managed['host']}/postgres?{options}"
    with pytest.raises(DatabaseError, match=r"self.signed certificate"):
        await ask(url, IS_ENCRYPTED)
    monkeypatch.setenv("SSL_CERT_FILE", managed["authority"])
    assert await ask(url, IS_ENCRYPTED)
    with pytest.raises(DatabaseError, match="Hostname mismatch"):
        await ask(url.replace("127.0.0.1", "localhost"), IS_ENCRYPTED)


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        ("{host}/postgres?channel_binding=require", "Name its authority with sslrootcert"),
        ("{host}/postgres?target_session_attrs=standby", "no host is standby"),
        ("{host}/postgres?ssl_min_protocol_version=1", "No such TLS version"),
        ("{closed},{closed}/postgres", "refused"),
        ("{silent}/postgres?connect_timeout=1", "no answer within 1 s"),
    ],
)
async def test_what_does_not_work_gets_one_line(managed, silent_host, rest, cause):
    url = f"postgres://rushdeck:hunter2@{rest.format(**managed, silent=silent_host)}"
    line = one_line(await invoke("serve", "--port", 0, "--database-url", url))
    assert cause in line
    assert "hunter2" not in line


async def test_a_refusal_that_comes_over_tls_gets_one_line(managed):
    url = f"postgres://rushdeck@{managed['host']}/postgres?sslmode=require&options=-c%20typo%3D1"
    line = await refusal_of_serve("--database-url", url)
    assert line.endswith('unrecognized configuration parameter "typo"')


async def test_a_silent_host_is_passed_over_and_then_tried_last(managed):
    calls = []
    async with await asyncio.start_server(lambda _, w: calls.append(w), "127.0.0.1") as silent:
        hosts = f"127.0.0.1:{silent.sockets[0].getsockname()[1]},{managed['host']}"
        connector = Connector(parse_url(f"postgres://rushdeck@{hosts}/postgres?connect_timeout=2"))
        for _ in range(2):
            await (await connector.connect()).close()
        for call in calls:
            call.close()
    assert len(calls) == 1


async def test_a_server_runs_behind_pgbouncer_in_session_mode(postgresql, fork_server):
    direct = await postgresql.create_database()
    with postgresql.pgbouncer(direct, "pool_mode = session") as url:
        for _ in range(2):  # The second gets the first one's backends, and its lock.
            server = await fork_server(url)
            ada = await server.sign_up()
            await (await server.socket(await server.race([ada]), ada)).play(["d"] * 3)
            assert await server.stop() == 0
        assert await ask(url, "SHOW idle_in_transaction_session_timeout") == "10s"
    assert await query(direct, "SELECT count(*) FROM events") == [(6,)]
