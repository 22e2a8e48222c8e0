"""The promises of tournaments: each step of a round is taken once, and the standings are right."""

from collections import defaultdict
from fractions import Fraction
from itertools import pairwise
from math import floor

import msgspec

from rushdeck.features.tournaments.service.scorer import Scorer
from rushdeck.protocol import StandingsQuery
from tests.simulation.disclosure import Disclosure, check_names_no_card
from tests.simulation.truth import require
from tests.support.limits import budget_of

PHASES = ["scheduled", "seating", "open", "closed", "ending", "scoring", "finished", "cancelled"]
"""A round may skip some, and never goes back."""
_GAMES = """
    SELECT round_games.round, round_games.player_id, race_id, number, struck
    FROM round_games JOIN seats ON seats.id = seat_id
    WHERE round_games.tournament_id = ? AND NOT cancelled
"""
_ENTRANTS = """
    SELECT player_id, coalesce(out_after, 99) FROM entrants
    WHERE tournament_id = ? AND status IN ('entered', 'withdrawn')
"""


def check_each_step_is_taken_once(world):
    for earlier, later in pairwise(world.disk.round_history):
        for key, now in later.items():
            if now.unsealed:
                require(now.is_over and not now.live_races, "A round was unsealed in play.", now)
            require(now.unsealed or not now.copies, "Leak: a race on a sealed round's deal.", now)
            if key in earlier:
                _check_step(earlier[key], now)
        running = [
            id for (id, _), r in later.items() if r.has_opened and r.phase not in PHASES[-2:]
        ]
        require(len(running) == len(set(running)), "Two rounds ran at once.", later)
    for round in world.disk.rounds.values():
        require(round.phase in ("scheduled", *PHASES[-2:]), "A round never ended.", round)
        world.tally[f"{'window' if round.is_window else 'live'} round {round.phase}"] += 1


def _check_step(was, now):
    require(PHASES.index(was.phase) <= PHASES.index(now.phase), "A round went back.", was, now)
    require(was.seed in (None, now.seed), "A round was dealt twice.", was, now)
    require(not was.has_opened or was.opens_at == now.opens_at, "A round opened twice.", was, now)
    if was.phase not in ("seating", "open") or not (was.is_window or was.phase == "seating"):
        require(was.races == now.races, "A round that was not open got a race.", was, now)
    if was.phase == "finished":
        require(now.phase == "finished" and was.ended_at == now.ended_at, "A round closed twice.")
        require(was.is_stale or was.points == now.points, "A round was scored twice.", was, now)


def check_answer(call, truth):
    """A list of replays, or else an answer about a tournament as a whole, such as its page."""
    if isinstance(call.answer, list):
        for replay in call.answer:
            race_id = replay["race"]["id"]
            disclosure = Disclosure(truth[race_id], call.facts[race_id], call.player)
            disclosure.check(msgspec.json.encode(replay))
        return
    answer = msgspec.to_builtins(call.answer)
    for round in answer.get("rounds", ()):
        if call.rounds[answer["id"], round["round"]].unsealed:
            round.pop("solution", None)
    sealed = [round.seed for round in call.rounds.values() if round.seed and not round.unsealed]
    check_names_no_card(msgspec.json.encode(answer), *sealed)


async def check_standings(world, truth):
    """They equal the scoring rule applied to the logs, and a rebuild finds nothing to change."""
    services = world.processes[0].services
    for id, drop_worst in world.disk.sql.execute(
        "SELECT id, drop_worst FROM tournaments"
    ).fetchall():
        page = await services.standings.page(budget_of(services), id, None, StandingsQuery())
        told = {e.player.id: (e.rank, e.points, e.foundation, e.time_ms) for e in page.entries}
        rebuilt = _standings_by_hand(world, truth, id, drop_worst)
        require(told == rebuilt, "The standings differ from the logs:", told, rebuilt)
        is_changed = await Scorer(services.db, services.clock).score(id, every_round=True)
        require(not is_changed, "A rebuild changes the standings.")
        world.tally["standings checked with points in them"] += any(e.points for e in page.entries)


def _standings_by_hand(world, truth, id, drop_worst):
    """By player: rank, points, cards and time, without the help of the code under test."""
    rounds, fields = dict(world.disk.rounds_of(id)), defaultdict(dict)
    for number, who, race_id, seat, struck in world.disk.sql.execute(_GAMES, [id]):
        moves, games = truth[race_id].seats[seat]
        has_moved = any(move not in ("resign", "timeout") for move in moves[1:])
        if rounds[number].phase == "finished" and has_moved and not struck:
            fields[number][who] = games[-1].foundation, -games[-1].time_ms
    results = defaultdict(list)
    for field in fields.values():
        for who, own in field.items():
            beaten = sum(other < own for other in field.values())
            tied = sum(other == own for other in field.values()) - 1
            points = floor(1000 * (beaten + Fraction(tied, 2) + 1) / len(field))
            results[who].append((points, *own))
    totals = {}
    for who, out_after in world.disk.sql.execute(_ENTRANTS, [id]):
        best = sorted(results[who], reverse=True)[: len(rounds) - drop_worst]
        totals[who] = out_after, *(sum(result[part] for result in best) for part in range(3))
    return {
        who: (1 + sum(other > total for other in totals.values()), total[1], total[2], -total[3])
        for who, total in totals.items()
    }
