"""The races being watched through this process."""

import asyncio
from collections.abc import Iterator

from rushdeck.features.live.service.race_feed import Feed
from rushdeck.features.live.service.race_topic import News, RaceTopic
from rushdeck.features.players.service.presence import Presence
from rushdeck.features.races.store.read import Fingerprint, fingerprints
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime.admission import Admission
from rushdeck.infra.runtime.scheduler import Scheduler

GATHER_S = 0.04
"""Under the protocol's 50 ms, with room for a late timer."""
COMPARED_AT_ONCE = 100
COMPARED_A_TURN_ALONE = 200
NEWS_UNDER_WAY_S = 0.05
"""A commit shows in the database a moment before its news arrives."""


class Feeds:
    def __init__(
        self,
        db: Database,
        scheduler: Scheduler,
        admission: Admission,
        topic: RaceTopic,
        presence: Presence,
    ) -> None:
        self._db, self._scheduler, self._admission = db, scheduler, admission
        self._topic = topic
        self._feeds: dict[str, Feed] = {}
        self._gathering: list[Feed] = []
        self._compared_to = 0
        topic.subscribe(self._hear)
        presence.add_source(self._players_who_must_be_present)
        scheduler.every(1, self._catch_up)

    def __len__(self) -> int:
        return len(self._feeds)

    def hold(self, race_id: str, address: str) -> Feed:
        """Keep a race's feed alive until it is released. Whoever comes first pays to load it."""
        if race_id not in self._feeds:
            self._feeds[race_id] = Feed(
                self._db, self._scheduler, self._admission, race_id, address, self._flush_soon
            )
        feed = self._feeds[race_id]
        feed.holders += 1
        return feed

    async def follow(self, feed: Feed) -> None:
        """Get the race's events from other processes too, for as long as the feed is held."""
        await self._topic.follow(feed.race_id, self)

    def release(self, feed: Feed) -> None:
        feed.holders -= 1
        if not feed.holders:
            del self._feeds[feed.race_id]
            self._topic.unfollow(feed.race_id, self)

    def flush(self) -> None:
        gathering, self._gathering = self._gathering, []
        for feed in gathering:
            feed.flush()

    def _players_who_must_be_present(self) -> Iterator[str]:
        for feed in self._feeds.values():
            if feed.race and feed.race.policy.needs_presence and not feed.race.finished_at:
                yield from (watcher.player_id for watcher in feed.watchers if watcher.player_id)

    def _flush_soon(self, feed: Feed) -> None:
        if not self._gathering:  # One timer serves every race.
            asyncio.get_running_loop().call_later(GATHER_S, self.flush)
        self._gathering.append(feed)

    def _hear(self, race_id: str, news: News | None) -> None:
        feed = self._feeds.get(race_id)
        if feed and news:
            feed.hear(news)
        elif feed:
            feed.refresh_soon()

    async def _catch_up(self) -> None:
        """Compare with the database, for what nobody announced.

        That is a lost last message, a commit that landed after it had reported failure, or the
        work of `rushdeck admin`.
        """
        race_ids, stored = self._to_compare(), dict[str, Fingerprint]()
        for start in range(0, len(race_ids), COMPARED_AT_ONCE):
            some = race_ids[start : start + COMPARED_AT_ONCE]
            stored |= await self._db.glance(fingerprints, some)
            await asyncio.sleep(0)  # A glance may not have given moves their turn.
        if self._behind(stored):
            await asyncio.sleep(NEWS_UNDER_WAY_S)
        if behind := self._behind(stored):
            await asyncio.wait([feed.refresh_soon() for feed in behind])

    def _to_compare(self) -> list[str]:
        """A lone server seldom misses anything, so it takes many races by turns."""
        race_ids = list(self._feeds)
        if self._topic.has_broker:
            return race_ids
        start = self._compared_to if self._compared_to < len(race_ids) else 0
        self._compared_to = start + COMPARED_A_TURN_ALONE
        return race_ids[start : self._compared_to]

    def _behind(self, stored: dict[str, Fingerprint]) -> list[Feed]:
        return [
            feed
            for race_id, feed in self._feeds.items()
            if feed.is_stale or (race_id in stored and feed.is_behind(stored[race_id]))
        ]
