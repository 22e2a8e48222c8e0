import asyncio

import pytest

from rushdeck.infra.runtime.pubsub import url as broker_url
from rushdeck.infra.runtime.pubsub.url import BrokerError, check_broker, parse_broker_url
from tests.support.broker import BrokerProcess
from tests.support.operating import make_certificate


@pytest.mark.parametrize(
    ("text", "shown", "options"),
    [
        ("redis://cache", "redis://cache:6379", {}),
        (" VALKEY://cache:7000/3 \n", "valkey://cache:7000", {}),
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
