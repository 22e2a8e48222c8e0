"""The races being watched through this process."""

import asyncio
from collections.abc import Iterator

from rushdeck.features.live.service.race_feed import RaceFeed
from rushdeck.features.live.service.race_topic import RaceTopic, SeatEvents
from rushdeck.features.players.service.presence import Presence
from rushdeck.features.races.store.read import Fingerprint, fingerprints
from rushdeck.infra.common.batches import batches_of
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime.scheduler import Scheduler

BATCH_S = 0.04
"""Under the protocol's 50 ms, with room for a late timer."""
SMALL_AUDIENCE = 8
"""So few watchers are sent each commit's events at once, as a batch would save few writes."""
FEEDS_PER_READ = 100
FEEDS_PER_CHECK_WITHOUT_BROKER = 200
PUBLISH_DELAY_S = 0.05
"""A commit shows in the database a moment before its events are published."""


class FeedRegistry:
    def __init__(
        self,
        db: Database,
        scheduler: Scheduler,
        topic: RaceTopic,
        presence: Presence,
    ) -> None:
        self._db, self._scheduler = db, scheduler
        self._topic = topic
        self._feeds: dict[str, RaceFeed] = {}
        self._unflushed: list[RaceFeed] = []
        self._compared_to = 0
        topic.subscribe(self._on_message)
        presence.add_source(self._players_who_must_be_present)
        scheduler.every(1, self._catch_up)

    def __len__(self) -> int:
        return len(self._feeds)

    def hold(self, race_id: str) -> RaceFeed:
        """Keep a race's feed alive until it is released."""
        if race_id not in self._feeds:
            self._feeds[race_id] = RaceFeed(self._db, self._scheduler, race_id, self._flush_soon)
        feed = self._feeds[race_id]
        feed.holders += 1
        return feed

    async def follow(self, feed: RaceFeed) -> None:
        """Get the race's events from other processes too, for as long as the feed is held."""
        await self._topic.follow(feed.race_id, self)

    def release(self, feed: RaceFeed) -> None:
        feed.holders -= 1
        if not feed.holders:
            del self._feeds[feed.race_id]
            self._topic.unfollow(feed.race_id, self)

    def flush(self) -> None:
        unflushed, self._unflushed = self._unflushed, []
        for feed in unflushed:
            feed.flush()

    def _players_who_must_be_present(self) -> Iterator[str]:
        for feed in self._feeds.values():
            if feed.race and feed.race.policy.needs_presence and not feed.race.finished_at:
                yield from (w.player_id for w in feed.watchers if w.player_id and not w.read_only)

    def _flush_soon(self, feed: RaceFeed) -> None:
        loop = asyncio.get_running_loop()
        if len(feed.watchers) <= SMALL_AUDIENCE:
            loop.call_soon(feed.flush)  # After the commit's acks.
            return
        if not self._unflushed:  # One timer serves every race.
            loop.call_later(BATCH_S, self.flush)
        self._unflushed.append(feed)

    def _on_message(self, race_id: str, published: SeatEvents | None) -> None:
        feed = self._feeds.get(race_id)
        if feed and published:
            feed.apply(published)
        elif feed:
            feed.refresh_soon()

    async def _catch_up(self) -> None:
        """Compare feeds with the database, to find changes that were never published.

        That is a lost last message, a commit that landed after it had reported failure, or the
        work of `rushdeck admin`.
        """
        race_ids, stored = self._to_compare(), dict[str, Fingerprint]()
        for some in batches_of(race_ids, FEEDS_PER_READ):
            await self._db.give_way()
            stored |= await self._db.read_one_statement(fingerprints, some)
        if self._behind(stored):
            await asyncio.sleep(PUBLISH_DELAY_S)
        if behind := self._behind(stored):
            await asyncio.wait([feed.refresh_soon() for feed in behind])

    def _to_compare(self) -> list[str]:
        """With no broker little is missed, so each check takes only the next few feeds."""
        race_ids = list(self._feeds)
        if self._topic.has_broker:
            return race_ids
        start = self._compared_to if self._compared_to < len(race_ids) else 0
        self._compared_to = start + FEEDS_PER_CHECK_WITHOUT_BROKER
        return race_ids[start : self._compared_to]

    def _behind(self, stored: dict[str, Fingerprint]) -> list[RaceFeed]:
        return [
            feed
            for race_id, feed in self._feeds.items()
            if feed.is_stale or (race_id in stored and feed.is_behind(stored[race_id]))
        ]
