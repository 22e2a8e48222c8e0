"""Topics across processes, through a real Valkey or Redis."""

import asyncio
import contextlib
import json

import pytest
from redis.asyncio import Redis

from rushdeck.features.live.service.race_topic import SeatEvents, race_topic
from rushdeck.features.races.model.race import SeatEvent
from rushdeck.infra.db.connect import open_database
from rushdeck.infra.runtime.pubsub.bus import Bus
from rushdeck.infra.runtime.pubsub.url import parse_broker_url
from rushdeck.infra.runtime.pubsub.valkey import ValkeyBroker
from tests.support.api import PATIENCE_S, eventually
from tests.support.broker import PASSWORD, BrokerProcess


@pytest.fixture
def valkey():
    with BrokerProcess() as process:
        yield process


@pytest.fixture
async def bus(valkey):
    bus = Bus(ValkeyBroker(parse_broker_url(valkey.url)), "here")
    async with bus.running():
        yield bus


@pytest.fixture
async def redis(valkey):
    async with Redis(host="127.0.0.1", port=valkey.port, password=PASSWORD) as client:
        yield client


def subscribed_queue(topic):
    queue = asyncio.Queue()
    topic.subscribe(lambda *message: queue.put_nowait(message))
    return queue


async def has_channels(redis, *channels):
    async def check():
        return sorted(await redis.pubsub_channels()) == list(channels)

    await eventually(check)


async def test_every_subscriber_gets_its_topics_messages_and_no_others(bus, redis):
    first, second, other = (subscribed_queue(bus.topic(name, int)) for name in ("a", "a", "b"))
    await bus.topic("a", int).follow("key", "follower")
    await has_channels(redis, b"rushdeck:a:key")
    bus.topic("a", int).publish("key", 1)
    await redis.publish("rushdeck:a:key", '{"origin": "there", "news": 2}')
    async with asyncio.timeout(PATIENCE_S):
        for queue in (first, second):
            assert [await queue.get(), await queue.get()] == [("key", 1), ("key", 2)]
    assert other.empty()


async def test_a_channel_is_kept_until_its_last_follower_leaves(bus, redis):
    topic = bus.topic("a", int)
    for key, follower in (("kept", 1), ("kept", 2), ("left", 1), ("left", 1)):
        await topic.follow(key, follower)
    topic.unfollow("kept", 1)
    topic.unfollow("left", 1)
    await has_channels(redis, b"rushdeck:a:kept")


async def test_races_keep_the_channel_and_the_message_that_released_servers_use(
    bus, redis, sqlite_url
):
    released = {"events": [[0, 1, 20, "d", 0, "playing"]], "time_ms": 0}
    message = SeatEvents([SeatEvent(0, 1, 20, "d", 0, "playing")], 0)
    async with (
        contextlib.aclosing(await open_database(sqlite_url)) as db,
        redis.pubsub() as old_server,
        asyncio.timeout(PATIENCE_S),
    ):
        topic = race_topic(bus, db)
        received = subscribed_queue(topic)
        await topic.follow("in", "follower")
        await old_server.subscribe("rushdeck:race:out")
        await has_channels(redis, b"rushdeck:race:in", b"rushdeck:race:out")

        await redis.publish("rushdeck:race:in", json.dumps({"origin": "old", "news": released}))
        assert await received.get() == ("in", message)
        topic.publish("out", message)
        sent = await anext(m async for m in old_server.listen() if m["type"] == "message")
        assert json.loads(sent["data"]) == {"origin": "here", "news": released}
