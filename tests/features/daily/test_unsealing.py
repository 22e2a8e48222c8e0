"""Midnight on PostgreSQL, where an attempt and the unsealing can really overlap."""

import asyncio
import contextlib
from datetime import date

import pytest
from sqlalchemy import text
from sqlalchemy.util import await_only

from rushdeck.app.race_end_steps import END_STEPS
from rushdeck.features.daily.store import attempt_today, make_daily
from rushdeck.features.fairplay.model.links import Origin
from rushdeck.features.players.store.players import NewToken, add_player
from rushdeck.features.races.store.shared_deals import daily_deals
from rushdeck.features.races.store.write import RaceEditor
from rushdeck.infra.common.days import closes_at
from rushdeck.infra.common.times import ClockReading
from rushdeck.infra.db.connect import open_database
from rushdeck.protocol import Player, Refusal
from tests.support.api import eventually
from tests.support.competition import VARIANT
from tests.support.deals import stock_pool

DAY = date(2026, 3, 10)
ADA = Player("a" * 20, "Ada")


def last_moment_attempt(conn):
    now = closes_at(DAY) - 1
    editor = RaceEditor(END_STEPS, lambda: ClockReading(now, 0))
    return attempt_today(conn, editor, VARIANT, ADA, Origin("home", None), "r" * 20, lambda: now)


def unsealing(conn):
    daily_deals.unseal(conn, VARIANT, DAY)


@pytest.fixture
async def db(postgresql_url):
    async with contextlib.aclosing(await open_database(postgresql_url)) as database:
        await stock_pool(database, VARIANT)
        await database.write(add_player, ADA, NewToken("id", "hash"), 0)
        await database.write(make_daily, VARIANT, DAY)
        yield database


async def overlap(db, first, second):
    """Begin `second` when `first` has only to commit, and hold `first` until it is waited for."""
    written, release = asyncio.Event(), asyncio.Event()

    def held(conn):
        first(conn)
        written.set()
        await_only(release.wait())

    async def has_gone_as_far_as_it_can():
        waiting = text("SELECT count(*) FROM pg_locks WHERE NOT granted")
        return later.done() or await db.read(lambda conn: conn.scalar(waiting))

    earlier = asyncio.create_task(db.write(held))
    await written.wait()
    later = asyncio.create_task(db.write(second))
    await eventually(has_gone_as_far_as_it_can)
    release.set()
    await earlier
    await later


async def test_an_attempt_that_is_being_made_keeps_the_day_sealed(db):
    await overlap(db, last_moment_attempt, unsealing)
    unsealed = (await db.read(daily_deals.find, VARIANT, DAY)).unsealed
    assert not unsealed


async def test_a_day_that_is_being_unsealed_takes_no_attempt(db):
    with pytest.raises(Refusal, match="just closed"):
        await overlap(db, unsealing, last_moment_attempt)
