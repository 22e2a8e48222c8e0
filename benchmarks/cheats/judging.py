"""Storing a field's games as a server would, and having the server's examiner judge them."""

from collections.abc import Callable, Sequence
from datetime import date
from random import Random
from typing import NamedTuple

from sqlalchemy import Connection

from benchmarks.cheats.players import Attempt
from rushdeck.app.race_end_steps import END_STEPS
from rushdeck.features.daily.store import attempt_today
from rushdeck.features.deals.model import Deal
from rushdeck.features.fairplay.service import Examiner
from rushdeck.features.fairplay.store.evidence import evidence_of_seat
from rushdeck.features.live.store.moves import SeatMoves, append_to_race
from rushdeck.features.players.store.players import NewToken, add_player
from rushdeck.features.races.model import lifecycle
from rushdeck.features.races.model.game import opening
from rushdeck.features.races.model.race import SeatEvent
from rushdeck.features.races.store.read import load_race
from rushdeck.features.races.store.shared_deals import daily_deals
from rushdeck.features.races.store.write import RaceEditor
from rushdeck.infra.common.days import DAY_MS, closes_at
from rushdeck.infra.common.identifiers import new_id
from rushdeck.infra.common.times import ClockReading
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime.cpu_worker.parent import Arguments, CpuWorker, T
from rushdeck.protocol import Player


class Outcome(NamedTuple):
    kind: str
    flagged: bool
    codes: list[str]


class InlineWorker(CpuWorker):
    """There are no moves to keep the event loop free for, and the real one yields the processor."""

    async def call_when_free(self, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        return work(*arguments)


async def judge_day(
    db: Database, examiner: Examiner, variant: str, day: date, deal: Deal, field: Sequence[Attempt]
) -> list[Outcome]:
    await db.write(daily_deals.add, variant, deal, variant, day)
    midnight, random = closes_at(day) - DAY_MS, Random(deal.seed)
    race_ids = [await db.write(_play, variant, attempt, midnight, random) for attempt in field]
    while await examiner.examine_next():
        pass
    return [
        await db.read(_outcome, attempt.kind, race_id)
        for attempt, race_id in zip(field, race_ids, strict=True)
    ]


def _play(conn: Connection, variant: str, attempt: Attempt, midnight: int, random: Random) -> str:
    now = midnight + attempt.begun_ms
    editor = RaceEditor(END_STEPS, lambda: ClockReading(now, 0))
    player = Player(new_id(random), f"Player {random.getrandbits(48)}")
    add_player(conn, player, NewToken(new_id(random), new_id(random)), now)
    made = attempt_today(conn, editor, variant, player, attempt.origin, new_id(random), lambda: now)
    assert made is not None
    race = made[0]
    starts_at = race.starts_at or 0
    editor.edit(conn, race.id, lambda: starts_at, lambda *_: None)

    game, events = opening(variant, race.seed), []
    for move, at_ms in attempt.moves:
        if game.status == "playing" and at_ms < race.time_limit_s * 1000:
            game = game.after_move(move, at_ms)
            events.append(SeatEvent(0, game.n, at_ms, move.text, game.foundation, game.status))
    ended_at = starts_at + game.at_ms
    moves = SeatMoves(
        race_id=race.id, seat_id=race.seats[0].id, events=events, time_ms=game.time_ms
    )
    append_to_race(conn, editor, [moves], lambda: ended_at)
    if game.status == "playing":
        with editor.editing(conn, race.id, ended_at) as playing:
            lifecycle.resign(playing, player.id, ended_at)
    return race.id


def _outcome(conn: Connection, kind: str, race_id: str) -> Outcome:
    entry, flagged = evidence_of_seat(conn, race_id, 0), load_race(conn, race_id).seats[0].flagged
    return Outcome(kind, flagged, [signal.code for signal in entry.signals] if entry else [])
