"""Everything that the server holds about a player, for that player."""

from collections.abc import AsyncIterator
from functools import partial

from rushdeck.features.accounts.store import read_account
from rushdeck.features.audit.store import actions_on
from rushdeck.features.clubs.store.read import clubs_of
from rushdeck.features.fairplay.store.evidence import evidence_for_player
from rushdeck.features.fairplay.store.retention import origins_of
from rushdeck.features.invitations.store.blocks import blocked_players
from rushdeck.features.players.service.players import Caller
from rushdeck.features.players.store.names import withdrawn_from
from rushdeck.features.players.store.players import require_account
from rushdeck.features.players.store.tokens import list_tokens
from rushdeck.features.profiles.store import read_history, read_profile, read_rating_history
from rushdeck.features.races.model import seal, views
from rushdeck.features.races.service.pages import race_batches
from rushdeck.features.races.store.departures import departures_of
from rushdeck.features.races.store.read import load_races
from rushdeck.features.replays.service.exports import Exports
from rushdeck.features.replays.service.logs import replay_template
from rushdeck.features.reports.store import reports_by
from rushdeck.features.tournaments.store.own_data import parts_after
from rushdeck.infra.common.times import to_datetime
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime import prices
from rushdeck.infra.runtime.budget import Budget
from rushdeck.infra.runtime.clock import Clock
from rushdeck.infra.runtime.json_stream import encode
from rushdeck.protocol import HistoryQuery, PageQuery
from rushdeck.protocol.own_data import AccountLine, LostSeat, RaceLine, RatingLine, TournamentPart
from rushdeck.rules import VARIANTS

MAX_LOST_SEATS = 5000
MAX_TOURNAMENTS = 5000


async def export_lines(
    db: Database, clock: Clock, exports: Exports, budget: Budget, caller: Caller
) -> AsyncIterator[bytes]:
    """In many short reads, so that a slow download holds no connection."""
    player_id = caller.player.id
    record = await db.read(require_account, player_id)
    tokens = await db.read(list_tokens, player_id, caller.token_id)
    profile = await db.read(read_profile, player_id, clock.now())
    blocked = await db.read(blocked_players, player_id)
    lost = [LostSeat(*row) for row in await db.read(departures_of, player_id, MAX_LOST_SEATS)]
    clubs = await db.read(clubs_of, player_id)
    parts = await _tournaments(db, budget, player_id)
    account = await db.read(read_account, player_id, caller.recovered)
    first = AccountLine(account, tokens, profile, blocked, lost, clubs, parts)
    first.withdrawn_names = await db.read(withdrawn_from, player_id)
    first.reports = await db.read(reports_by, player_id)
    first.actions = await db.read(actions_on, player_id)
    first.seen_at = to_datetime(record.seen_at)
    first.origins = await db.read(origins_of, player_id)
    first.evidence = await db.read(evidence_for_player, player_id)
    yield encode(first) + b"\n"
    for variant in VARIANTS:
        async for rating in _ratings(db, budget, player_id, variant):
            yield encode(rating) + b"\n"
    async for piece in _races(db, exports, budget, player_id):
        yield piece


async def _ratings(
    db: Database, budget: Budget, player_id: str, variant: str
) -> AsyncIterator[RatingLine]:
    query = PageQuery(limit=200)
    while True:
        await budget.throttle(prices.describing(rows=query.limit))
        page = await db.read(read_rating_history, player_id, variant, query)
        for point in page.points:
            yield RatingLine(variant, point)
        if page.next is None:
            return
        query.cursor = page.next


async def _tournaments(db: Database, budget: Budget, player_id: str) -> list[TournamentPart]:
    """In the first line, since a released client refuses a new type of line."""
    parts, after = list[TournamentPart](), ""
    while len(parts) < MAX_TOURNAMENTS and (more := await db.read(parts_after, player_id, after)):
        await budget.throttle(prices.describing(rows=len(more)))
        parts, after = parts + more, more[-1].tournament_id
    return parts


async def _races(
    db: Database, exports: Exports, budget: Budget, player_id: str
) -> AsyncIterator[bytes]:
    query = HistoryQuery()
    while True:
        seat_counts, query.cursor = await db.read(read_history, player_id, player_id, query)
        for race_ids in race_batches(seat_counts):
            load = partial(db.read, load_races, race_ids)
            for race in await budget.run((load_races, race_ids), load):
                has_replay = seal.is_replayable(race, player_id) and not race.is_void
                replay = replay_template(race, player_id) if has_replay else None
                line = RaceLine(views.summary(race, player_id), replay)
                async for piece in exports.line(budget, race, line):
                    yield piece
        if query.cursor is None:
            return
