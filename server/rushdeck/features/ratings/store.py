"""Rating races, and reading ratings. Whoever writes here holds both players' locks."""

from datetime import date
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, func, insert, select

from rushdeck.features.players.store.players import lock_players
from rushdeck.features.races.model.race import Race
from rushdeck.features.ratings.model import RATED_RACES_PER_PAIR_PER_DAY, Skill, after_race
from rushdeck.features.ratings.tables import rated_races, rating_steps
from rushdeck.infra.common.days import day_of

LAST_SEQUENCE = 2**62


class RatingStep(NamedTuple):
    sequence: int
    race_id: str
    at: int
    skill: Skill


class RatedRace(NamedTuple):
    sequence: int
    race_id: str
    player_ids: frozenset[str]


_STEP = rating_steps.c
_sequence = _STEP.turn  # A released name.
_STEPS = (
    select(_sequence, _STEP.race_id, _STEP.at, _STEP.mu, _STEP.sigma, _STEP.races)
    .where(
        _STEP.player_id == bindparam("player_id"),
        _STEP.variant == bindparam("variant"),
        _sequence < bindparam("before"),
    )
    .order_by(_sequence.desc())
    .limit(bindparam("limit"))
)
_OF_THE_RACE = (
    _STEP.player_id.in_(bindparam("player_ids")),
    _STEP.variant == bindparam("variant"),
    _sequence == bindparam("sequence"),
)
_RACES_STEPS = select(rating_steps).where(*_OF_THE_RACE).order_by(_STEP.player_id)
_TIMES_RATED = select(func.count()).where(
    rated_races.c.pair == bindparam("pair"), rated_races.c.day == bindparam("day")
)
_INSERT_RATED_RACE = insert(rated_races).returning(rated_races.c.id)


def latest_steps(
    conn: Connection, player_id: str, variant: str, limit: int = 1, before: int = LAST_SEQUENCE
) -> list[RatingStep]:
    """Newest first."""
    wanted = {"player_id": player_id, "variant": variant, "before": before, "limit": limit}
    rows = conn.execute(_STEPS, wanted)
    return [
        RatingStep(sequence, race_id, at, Skill(*skill)) for sequence, race_id, at, *skill in rows
    ]


def skill_of(conn: Connection, player_id: str, variant: str, before: int = LAST_SEQUENCE) -> Skill:
    steps = latest_steps(conn, player_id, variant, before=before)
    return steps[0].skill if steps else Skill()


def pair_may_be_rated(conn: Connection, race: Race, day: date) -> bool:
    times = conn.execute(_TIMES_RATED, {"pair": _pair(race), "day": day}).scalar_one()
    return times < RATED_RACES_PER_PAIR_PER_DAY


def rate_race(conn: Connection, race: Race) -> None:
    """An end step: rate a finished race, unless its pair has had the day's share."""
    if not race.rated:
        return
    lock_players(conn, _player_ids(race))
    day = day_of(race.finished_at or 0)
    race.rated = pair_may_be_rated(conn, race, day)
    if race.rated:
        row = {"race_id": race.id, "pair": _pair(race), "day": day}
        rate(conn, race, conn.execute(_INSERT_RATED_RACE, row).scalar_one())


def sequence_of(conn: Connection, race_id: str) -> int | None:
    row = conn.execute(select(rated_races.c.id).where(rated_races.c.race_id == race_id)).first()
    return row.id if row else None


def next_rated(conn: Connection, after: int) -> RatedRace | None:
    query = select(rated_races).where(rated_races.c.id > after)
    row = conn.execute(query.order_by(rated_races.c.id).limit(1)).first()
    return RatedRace(row.id, row.race_id, frozenset(row.pair.split())) if row else None


def rate(conn: Connection, race: Race, sequence: int) -> bool:
    """Compute the race's two rating steps from earlier ones. Return whether they changed.

    A race with a struck result moves nobody's rating.
    """
    if any(seat.struck for seat in race.seats):
        for seat in race.seats:
            seat.rating_before, seat.rating_after, seat.provisional = None, None, False
        return _store_steps(conn, race, sequence, {})
    ids = _player_ids(race)
    before = [skill_of(conn, player_id, race.variant, sequence) for player_id in ids]
    ranks = [seat.rank or 0 for seat in race.seats]
    skills = {}
    for own, seat in enumerate(race.seats):
        after = skills[ids[own]] = after_race(
            before[own], ranks[own], before[1 - own], ranks[1 - own]
        )
        seat.rating_before, seat.rating_after = before[own].rating, after.rating
        seat.provisional = after.provisional
    return _store_steps(conn, race, sequence, skills)


def _store_steps(conn: Connection, race: Race, sequence: int, skills: dict[str, Skill]) -> bool:
    shared = {"variant": race.variant, "turn": sequence, "race_id": race.id, "at": race.finished_at}
    steps = [{**shared, "player_id": id_, **skills[id_]._asdict()} for id_ in sorted(skills)]
    theirs = {"player_ids": _player_ids(race), "variant": race.variant, "sequence": sequence}
    stored = [dict(row) for row in conn.execute(_RACES_STEPS, theirs).mappings()]
    if stored == steps:
        return False
    if stored:
        conn.execute(delete(rating_steps).where(*_OF_THE_RACE), theirs)
    if steps:
        conn.execute(insert(rating_steps), steps)
    return True


def _player_ids(race: Race) -> list[str]:
    return [seat.player_id for seat in race.seats if seat.player_id]


def _pair(race: Race) -> str:
    return " ".join(sorted(_player_ids(race)))
