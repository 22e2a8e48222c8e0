"""Working out points, totals and who goes on, in transactions too short to hold up a move.

Each stores only what differs from the right answer, so scoring can be repeated, interrupted or
done by two processes at once. `rushdeck admin rebuild` uses it too.
"""

import contextlib
from collections.abc import Awaitable, Callable, Iterator, Mapping
from itertools import islice
from typing import Any, TypeVar

from rushdeck.features.tournaments.model import outcomes, scoring
from rushdeck.features.tournaments.model.outcomes import Outcome
from rushdeck.features.tournaments.model.tournament import Round, Tournament
from rushdeck.features.tournaments.store import scores
from rushdeck.features.tournaments.store.read import load_tournament
from rushdeck.infra.db.database import Database
from rushdeck.infra.runtime.clock import Clock

T = TypeVar("T")


async def read_all(
    read: Callable[..., Awaitable[Any]], read_batch: Callable[..., dict[str, T]], *arguments: object
) -> dict[str, T]:
    """`read_batch` also takes the player id to go on after. `read` runs it, as `db.read` does."""
    found = dict(batch := await read(read_batch, *arguments, ""))
    while len(batch) == scores.ROWS_PER_READ:
        found |= (batch := await read(read_batch, *arguments, next(reversed(batch))))
    return found


class Scorer:
    def __init__(
        self, db: Database, clock: Clock, write: Callable[..., Awaitable[Any]] | None = None
    ) -> None:
        self._db, self._clock, self._commit = db, clock, write or db.write

    async def score(self, id: str, *, every_round: bool = False) -> bool:
        """Score the rounds that need it. Returns whether anything stored was wrong."""
        while True:
            tournament = await self._db.read_quick(load_tournament, id)
            rounds = tournament.scored if every_round else tournament.to_score
            with contextlib.suppress(scores.StaleScoring):
                return bool(rounds) and await self._score(tournament, rounds)

    async def _score(self, tournament: Tournament, rounds: list[Round]) -> bool:
        changed, last_game_ended_at = 0, None
        for round in rounds:
            games = await read_all(self._read, scores.read_games, tournament.id, round.number)
            points = scoring.round_points({who: game.played for who, game in games.items()})
            wrong = {who: right for who, right in points.items() if right != games[who].points}
            for some in _batches(wrong):
                await self._write(scores.store_points, tournament, round.number, some)
            changed += len(wrong)
            last_game_ended_at = max((g.finished_at or 0 for g in games.values()), default=None)
        after: str | None = ""
        while after is not None:
            after, count = await self._write(scores.store_totals, tournament, after)
            changed += count
        changed += await self._store_outcomes(tournament)
        if changed or tournament.to_score:
            now = self._clock.now()
            await self._write(scores.finish_scoring, tournament, last_game_ended_at, now)
        return bool(changed)

    async def _store_outcomes(self, tournament: Tournament) -> int:
        """Who goes on can change until the next round opens. After that it is history."""
        last, is_cut = tournament.scored[-1], tournament.is_cut_open
        is_final = last is tournament.rounds[-1]
        if not (is_final or is_cut):
            return 0
        ranked = await read_all(self._read, scores.read_ranked, tournament.id)
        contenders = {
            who: entrant.total.score
            for who, entrant in ranked.items()
            if entrant.out_after in (None, last.number)
        }
        withdrawn = {who for who, entrant in ranked.items() if entrant.is_withdrawn}
        decided = (
            outcomes.after_last_round(contenders)
            if is_final
            else outcomes.after_cut(contenders, withdrawn, last.qualify or 0, last.number)
        )
        wrong = {}
        for who, entrant in ranked.items():
            outcome = decided.get(who) or Outcome(entrant.out_after)
            if outcome != (entrant.out_after, entrant.won):
                wrong[who] = outcome
        if is_cut and tournament.departed:  # Or they would be past the cut if they came back.
            unranked = await read_all(self._read, scores.read_unranked, tournament.id)
            wrong |= {who: Outcome(last.number, won) for who, won in unranked.items()}
        for some in _batches(wrong):
            await self._write(scores.store_outcomes, tournament, some)
        return len(wrong)

    async def _read(self, work: Callable[..., T], *arguments: object) -> T:
        await self._db.give_way()
        return await self._db.read(work, *arguments)

    async def _write(self, work: Callable[..., Any], *arguments: object) -> Any:
        await self._db.give_way()
        return await self._commit(work, *arguments)


def _batches(items: Mapping[str, T]) -> Iterator[dict[str, T]]:
    remaining = iter(items.items())
    while batch := dict(islice(remaining, scores.ROWS_PER_WRITE)):
        yield batch
