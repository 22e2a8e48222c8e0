"""Proxy settings and certificates in the environment."""

import os
import sys

import pytest

from rushdeck.client import Unreachable
from rushdeck.client.address import Address, tls_context
from rushdeck.client.socket import open_socket
from rushdeck.client.system_proxy import socket_proxy
from tests.support.operating import invoke, one_line

REMOTE = "http://127.1:9"
"""The client takes this for another machine, yet nothing sent to it would leave this one."""


@pytest.fixture(autouse=True)
def no_proxy_and_no_socks(monkeypatch, tmp_path):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    for module in ("socksio", "python_socks"):
        monkeypatch.setitem(sys.modules, module, None)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))


@pytest.mark.parametrize(
    "command",
    [
        ("play", "--server", REMOTE, "--name", "Ada"),
        ("bot", "--server", REMOTE),
        ("load", REMOTE),
        ("verify", f"{REMOTE}/replay.json"),
        ("verify", f"{REMOTE}/#/race/abc"),
    ],
    ids=["play", "bot", "load", "verify a file", "verify a race"],
)
@pytest.mark.parametrize(
    ("proxy", "cause"),
    [
        ("socks5://ada:hunter2@127.0.0.1:1", "pip install socksio python-socks"),
        ("socks://ada:hunter2@127.0.0.1:1", "socks5://host:1080"),
        ("http://ada:hunter2", "cannot be read"),
    ],
    ids=["socks5", "socks", "no host"],
)
async def test_a_proxy_that_cannot_be_used_gets_one_line(monkeypatch, command, proxy, cause):
    monkeypatch.setenv("ALL_PROXY", proxy)
    line = one_line(await invoke(*command))
    assert cause in line
    assert "hunter2" not in line


@pytest.mark.parametrize(
    ("proxy", "cause"),
    [("socks5://ada:hunter2@127.0.0.1:1", "SOCKS"), ("ftp://ada:hunter2@127.0.0.1", "be read")],
)
def test_a_socket_does_not_go_around_a_proxy_that_cannot_be_used(monkeypatch, proxy, cause):
    monkeypatch.setenv("ALL_PROXY", proxy)
    with pytest.raises(Unreachable, match=cause) as caught:
        open_socket(Address.parse(REMOTE), "abc", 1)
    assert "hunter2" not in str(caught.value)


def test_a_socket_takes_the_same_proxy_as_a_request(monkeypatch):
    assert socket_proxy("wss://example.org/ws") is None
    monkeypatch.setenv("ALL_PROXY", "http://all:3128")
    assert socket_proxy("wss://example.org/ws") == "http://all:3128"
    monkeypatch.setenv("HTTPS_PROXY", "secure:3128")
    assert socket_proxy("wss://example.org/ws") == "http://secure:3128"
    monkeypatch.setenv("NO_PROXY", "example.org")
    assert socket_proxy("wss://example.org/ws") is None


def test_a_missing_file_of_certificates_is_named_as_the_cause(monkeypatch, tmp_path):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "missing.pem"))
    with pytest.raises(Unreachable, match="SSL_CERT_FILE"):
        tls_context.__wrapped__()
