"""The races being watched through this process."""

import asyncio

from rushdeck.service.bus import News
from rushdeck.service.core import Core
from rushdeck.service.feed import Feed
from rushdeck.store.races import fingerprints

GATHER_S = 0.04
"""Under the protocol's 50 ms, with room for a late timer."""
COMPARED_AT_ONCE = 500
TURNS_IN_DOUBT = 60
"""A commit that reported failure may land afterwards, with nobody to announce it."""


class Feeds:
    def __init__(self, core: Core) -> None:
        self._core = core
        self._feeds: dict[str, Feed] = {}
        self._gathering: list[Feed] = []
        self._failed_commits = 0
        self._turns_in_doubt = 0
        core.bus.listener = self._hear
        core.every(1, self._catch_up)

    def __len__(self) -> int:
        return len(self._feeds)

    def hold(self, race_id: str) -> Feed:
        """Keep a race's feed alive until it is released."""
        if race_id not in self._feeds:
            self._feeds[race_id] = Feed(self._core, race_id, self._flush_soon)
        feed = self._feeds[race_id]
        feed.holders += 1
        return feed

    def release(self, feed: Feed) -> None:
        feed.holders -= 1
        if not feed.holders:
            del self._feeds[feed.race_id]
            if self._core.bus.broker:
                self._core.bus.broker.unsubscribe(feed.race_id)

    def flush(self) -> None:
        gathering, self._gathering = self._gathering, []
        for feed in gathering:
            feed.flush()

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
        """A lost last message leaves no gap to notice, so compare with the database."""
        feeds = list(self._feeds.values())
        behind = [feed for feed in feeds if feed.is_stale]
        for start in range(0, len(feeds) if self._may_have_missed() else 0, COMPARED_AT_ONCE):
            some = feeds[start : start + COMPARED_AT_ONCE]
            stored = await self._core.db.glance(fingerprints, [feed.race_id for feed in some])
            behind += [feed for feed in some if stored.get(feed.race_id, 0) > feed.fingerprint]
        self._turns_in_doubt -= 1
        if behind:
            await asyncio.wait([feed.refresh_soon() for feed in behind])

    def _may_have_missed(self) -> bool:
        if self._failed_commits != self._core.db.failed_commits:
            self._failed_commits, self._turns_in_doubt = (
                self._core.db.failed_commits,
                TURNS_IN_DOUBT,
            )
        return self._core.bus.broker is not None or self._turns_in_doubt > 0
