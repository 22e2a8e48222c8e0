import asyncio
import ssl
import subprocess

import pytest

from rushdeck.infra.runtime.pubsub import url as broker_url
from rushdeck.infra.runtime.pubsub.url import BrokerError, check_broker, parse_broker_url
from tests.support.broker import PASSWORD, BrokerProcess
from tests.support.operating import make_certificate
from tests.support.programs import find_program


@pytest.mark.parametrize(
    ("text", "shown", "options"),
    [
        ("redis://cache", "redis://cache:6379", {}),
        (" VALKEY://cache:7000/3 \n", "valkey://cache:7000", {}),
        ("redis://cache?db=2", "redis://cache:6379", {}),
        ("rediss://:p%2Fw@[::1]", "rediss://[::1]:6379", {"password": "p/w"}),
        ("valkeys://ada:p@w@cache", "valkeys://cache:6379", {"username": "ada", "password": "p@w"}),
    ],
)
def test_urls_are_read_as_people_write_them(text, shown, options):
    url = parse_broker_url(text)
    assert (str(url), url.options) == (shown, options)
    assert "password" not in repr(url)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("cache:6379", "cannot be read"),
        ("redis://:hunter2@", "cannot be read"),
        ("redis://:hunter2@cache:99999", "cannot be read"),
        ("redis://ada:hunter2", "cannot be read"),
        ("redis://[hunter2", "cannot be read"),
        ("amqp://:hunter2@cache", "not amqp"),
        ("redis://ada:12/hunter2@cache", "%2F"),
        ("redis://:hunter2#1@cache", "%23"),
        ("redis://cache?password=hunter2", "only these options"),
        ("rediss://cache?ssl_cert_reqs=hunter2", "required, optional, none"),
        ("rediss://cache?ssl_ca_certs=/no/hunter2", "cannot be read"),
    ],
)
def test_a_wrong_url_is_explained_without_its_password(text, cause):
    with pytest.raises(BrokerError, match=cause) as caught:
        parse_broker_url(text)
    assert "hunter2" not in str(caught.value)


async def test_a_broker_that_forbids_our_channels_is_refused():
    with BrokerProcess("--user", "default", "on", "nopass", "+@all", "resetchannels") as broker:
        url = parse_broker_url(f"redis://127.0.0.1:{broker.port}")
        with pytest.raises(BrokerError, match="permissions"):
            await check_broker(url)


async def test_a_port_that_says_nothing_is_given_up_on(monkeypatch):
    monkeypatch.setattr(broker_url, "CONNECT_TIMEOUT_S", 0.1)
    async with await asyncio.get_running_loop().create_server(
        asyncio.Protocol, "127.0.0.1"
    ) as mute:
        url = parse_broker_url(f"redis://127.0.0.1:{mute.sockets[0].getsockname()[1]}")
        with pytest.raises(BrokerError, match="no answer within"):
            await check_broker(url)


async def test_tls_works_and_checks_the_certificate(tmp_path):
    certificate, key = make_certificate(tmp_path)
    tls = ["--port", "0", "--tls-port", "{port}", "--tls-auth-clients", "no"]
    with BrokerProcess(*tls, "--tls-cert-file", certificate, "--tls-key-file", key) as broker:
        url = f"valkeys://127.0.0.1:{broker.port}"
        await check_broker(parse_broker_url(f"{url}?ssl_ca_certs={certificate}"))
        with pytest.raises(BrokerError, match="certificate verify failed"):
            await check_broker(parse_broker_url(url))


@pytest.fixture(scope="module")
def self_made(tmp_path_factory):
    """A broker's port, and the certificate of an authority that was made as most guides say."""
    folder = tmp_path_factory.mktemp("authority")
    (folder / "names").write_text("subjectAltName=IP:127.0.0.1")
    new_key = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes"
    for command in (
        f"req -x509 {new_key} -subj /CN=authority -keyout ca.key -out ca.pem",
        f"req {new_key} -subj /CN=broker -keyout key.pem -out request.pem",
        "x509 -req -in request.pem -CA ca.pem -CAkey ca.key -set_serial 1 -extfile names -out pem",
    ):
        openssl = [find_program("openssl"), *command.split()]
        subprocess.run(openssl, cwd=folder, check=True, capture_output=True)
    tls = ["--port", "0", "--tls-port", "{port}", "--tls-auth-clients", "no"]
    files = ["--tls-cert-file", f"{folder}/pem", "--tls-key-file", f"{folder}/key.pem"]
    with BrokerProcess(*tls, *files) as broker:
        yield broker.port, folder / "ca.pem"


@pytest.fixture
def strict_as_python_3_13(monkeypatch):
    def create_default_context(create=ssl.create_default_context):
        context = create()
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    monkeypatch.setattr(ssl, "create_default_context", create_default_context)


@pytest.mark.parametrize(
    "text",
    [
        "rediss://127.0.0.1:{}?ssl_ca_certs={}",
        "rediss://127.0.0.1:{}/0?ssl_ca_certs={}&ssl_cert_reqs=CERT_REQUIRED",
        "rediss://localhost:{}?ssl_ca_certs={}&ssl_check_hostname=False",
        "rediss://127.0.0.1:{}?ssl_cert_reqs=none",
    ],
)
async def test_a_self_made_authority_works(self_made, strict_as_python_3_13, text):
    connection = parse_broker_url(text.format(*self_made)).connection()
    try:
        await connection.send_command("PING")
        assert await connection.read_response() == b"PONG"
    finally:
        await connection.disconnect()  # Closing TLS takes a round trip, which needs the loop.


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("rediss://127.0.0.1:{}?ssl_cert_reqs=required", "verify failed.*ssl_ca_certs=FILE"),
        ("rediss://localhost:{}?ssl_ca_certs={}", "Hostname mismatch"),
        ("redis://127.0.0.1:{}", "If it expects TLS, write rediss://"),
    ],
)
async def test_a_failure_of_tls_names_its_cause(self_made, text, cause):
    with pytest.raises(BrokerError, match=cause):
        await check_broker(parse_broker_url(text.format(*self_made)))


async def test_a_password_in_the_place_of_the_user_is_pointed_out_and_not_shown():
    with BrokerProcess() as broker, pytest.raises(BrokerError, match="://:password@") as caught:
        await check_broker(parse_broker_url(f"redis://{PASSWORD}@127.0.0.1:{broker.port}"))
    assert PASSWORD not in str(caught.value)


async def test_a_user_who_needs_no_password_is_let_in():
    users = ["--requirepass", PASSWORD, "--user", "ada", "on", "nopass", "+@all", "allchannels"]
    with BrokerProcess(*users) as broker:
        connection = parse_broker_url(f"redis://ada@127.0.0.1:{broker.port}").connection()
        try:
            await connection.send_command("ACL", "WHOAMI")
            assert await connection.read_response() == b"ada"
        finally:
            await connection.disconnect(nowait=True)
