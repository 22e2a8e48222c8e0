"""The broker against a real Valkey or Redis."""

import asyncio
import contextlib

import pytest
from redis.asyncio import Redis

from rushdeck.infra.runtime.pubsub import connection as broker_link
from rushdeck.infra.runtime.pubsub.url import parse_broker_url
from rushdeck.infra.runtime.pubsub.valkey import ValkeyBroker
from tests.support.api import PATIENCE_S, eventually
from tests.support.broker import PASSWORD, BrokerProcess
from tests.support.proxy import Proxy


@pytest.fixture
def valkey(monkeypatch):
    monkeypatch.setattr(broker_link, "RETRY_S", 0.02)
    with BrokerProcess() as process:
        yield process


@contextlib.asynccontextmanager
async def running(url):
    broker, heard = ValkeyBroker(parse_broker_url(url)), asyncio.Queue()
    async with (
        asyncio.timeout(PATIENCE_S),
        broker.running(lambda *message: heard.put_nowait(message)),
    ):
        yield broker, heard


async def hears_itself(broker, heard):
    async def has_heard():
        broker.publish("race", b"anybody?")
        return not heard.empty()

    await eventually(has_heard)


async def is_down(broker):
    return not broker.is_up


async def test_a_subscriber_hears_its_races_in_order_and_no_others(valkey):
    async with running(valkey.url) as (teller, _), running(valkey.url) as (listener, heard):
        await listener.subscribe("race")
        await hears_itself(listener, heard)
        payloads = [b"\xff\r\n%d" % number for number in range(500)]
        for payload in payloads:
            teller.publish("another", b"no")
            teller.publish("race", payload)
        got = []
        while len(got) < len(payloads):
            got += [message for message in [await heard.get()] if message[1] != b"anybody?"]
    assert got == [("race", payload) for payload in payloads]


async def test_a_race_that_nobody_watches_leaves_no_subscription(valkey):
    async with running(valkey.url) as (broker, _):
        for race_id in ("left", "kept", "kept"):
            await broker.subscribe(f"race:{race_id}")
        broker.unsubscribe("race:left")
        broker.unsubscribe("race:never")
        async with Redis(host="127.0.0.1", port=valkey.port, password=PASSWORD) as observer:

            async def only_one_is_left():
                return await observer.pubsub_channels() == [b"rushdeck:race:kept"]

            await eventually(only_one_is_left)


async def test_what_was_subscribed_before_or_during_an_outage_is_heard_after(valkey, caplog):
    valkey.kill()
    async with running(valkey.url) as (broker, heard):
        await broker.subscribe("race")
        broker.publish("race", b"lost")
        valkey.start()
        await hears_itself(broker, heard)
        assert heard.get_nowait() == ("race", b"anybody?")
        valkey.kill()
        await eventually(lambda: is_down(broker))
        while not heard.empty():
            heard.get_nowait()
        valkey.start()
        await hears_itself(broker, heard)
    assert sum("away for listening" in message for message in caplog.messages) == 2
    assert PASSWORD not in caplog.text


async def test_a_connection_that_falls_silent_is_replaced(valkey, monkeypatch):
    monkeypatch.setattr(broker_link, "PING_EVERY_S", 0.2)
    async with Proxy(valkey.url) as proxy, running(proxy.url) as (broker, heard):
        proxy.fall_silent()
        await broker.subscribe("race")
        await hears_itself(broker, heard)


async def test_a_burst_beyond_the_bound_is_dropped(valkey, monkeypatch):
    async with running(valkey.url) as (broker, heard):
        await broker.subscribe("race")
        await hears_itself(broker, heard)
        monkeypatch.setattr(broker_link, "MAX_QUEUED_COMMANDS", 10)
        for _ in range(100):
            broker.publish("race", b"burst")
        while (await heard.get())[1] != b"burst":
            pass
        broker.publish("race", b"after")
        bursts = 1
        while (await heard.get())[1] != b"after":
            bursts += 1
    assert bursts <= 10
