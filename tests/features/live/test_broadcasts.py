"""A race's changes are sent to its watchers at a bounded rate, and its feed is then freed."""

import asyncio
import weakref

from rushdeck.features.live.service import throttle
from rushdeck.features.live.service.race_feed import RaceFeed
from tests.support.api import PATIENCE_S


async def test_changes_beyond_a_races_rate_are_sent_as_one_and_a_start_at_once(
    sqlite_server, monkeypatch
):
    server = sqlite_server
    host, *guests = await server.guests(4)
    lobby = await server.lobby([host], seats=4)
    spectator, path = await server.socket(lobby), f"/races/{lobby['id']}"
    monkeypatch.setattr(throttle, "BYTES_PER_S", 1)
    for guest in guests:
        await server.post(f"{path}/join", guest)
        await server.post(f"{path}/ready", guest)
    await server.post(f"{path}/ready", host)
    await spectator.race_becomes("running")
    races = [message["race"] for message in spectator.seen if message["type"] == "race"]
    assert [race["status"] for race in races] == ["waiting", "running"]


async def test_a_throttled_broadcast_is_made_later():
    sent = asyncio.Queue()
    over_the_burst = int(throttle.BYTES_PER_S * (throttle.BURST_S + 0.05))
    rate = throttle.Throttle()
    for is_urgent in (True, False):
        rate.send(lambda enough: sent.put_nowait("race") or over_the_burst, is_urgent=is_urgent)
    assert sent.qsize() == 1
    assert [await asyncio.wait_for(sent.get(), PATIENCE_S) for _ in range(2)] == ["race"] * 2


async def test_a_feed_that_nobody_holds_is_freed_without_a_collection(sqlite_server):
    feeds = sqlite_server.services.feeds
    feed = weakref.ref(feeds.hold("race"))
    feeds.release(feed())
    assert feed() is None


async def test_a_large_broadcast_goes_in_parts_and_reaches_everybody(sqlite_server, monkeypatch):
    server, parts, send_race = sqlite_server, [], RaceFeed._send_race

    def noting(feed, enough):
        parts.append(send_race(feed, enough))
        return parts[-1]

    monkeypatch.setattr(RaceFeed, "_send_race", noting)
    monkeypatch.setattr(throttle, "BYTES_PER_PART", 1)
    host, guest = await server.guests(2)
    lobby = await server.lobby([host], seats=3)
    spectators = [await server.socket(lobby) for _ in range(3)]
    await server.post(f"/races/{lobby['id']}/join", guest)
    for spectator in spectators:
        assert len((await spectator.next("race"))["race"]["seats"]) == 2
    assert len([size for size in parts if size]) == 3
