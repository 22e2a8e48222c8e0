"""Everything that the server holds about a player, for that player."""

from collections.abc import AsyncIterator

from rushdeck.features.accounts.store import list_tokens
from rushdeck.features.players.service.players import Caller
from rushdeck.features.players.store import require_account
from rushdeck.features.profiles.store import read_history, read_profile, read_rating_history
from rushdeck.features.races.model import views
from rushdeck.features.replays.store.replays import read_replay
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime.clock import Clock
from rushdeck.protocol import HistoryQuery, PageQuery
from rushdeck.protocol.own_data import AccountLine, OwnLine, RaceLine, RatingLine
from rushdeck.rules import VARIANTS


async def export_lines(db: Database, clock: Clock, caller: Caller) -> AsyncIterator[list[OwnLine]]:
    """In many short reads, so that a slow download holds no connection."""
    player_id = caller.player.id
    record = await db.read(require_account, player_id)
    tokens = await db.read(list_tokens, player_id, caller.token_id)
    profile = await db.read(read_profile, player_id, clock.now())
    yield [AccountLine(record.account, tokens, profile)]
    for variant in VARIANTS:
        async for rating in _ratings(db, player_id, variant):
            yield [rating]
    async for race in _races(db, player_id):
        yield [race]


async def _ratings(db: Database, player_id: str, variant: str) -> AsyncIterator[RatingLine]:
    query = PageQuery(limit=200)
    while True:
        page = await db.read(read_rating_history, player_id, variant, query)
        for point in page.points:
            yield RatingLine(variant, point)
        if page.next is None:
            return
        query.cursor = page.next


async def _races(db: Database, player_id: str) -> AsyncIterator[RaceLine]:
    query = HistoryQuery()
    while True:
        races, query.cursor = await db.read(read_history, player_id, player_id, query)
        for race in races:
            is_over = race.status == "finished"
            replay = await db.read(read_replay, race.id, player_id) if is_over else None
            yield RaceLine(views.summary(race, player_id), replay)
        if query.cursor is None:
            return
