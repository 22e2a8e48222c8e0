"""What must hold after every run."""

import contextlib
from collections import Counter, defaultdict

import msgspec

from rushdeck.features.races.model import views
from rushdeck.features.races.model.game import ENDINGS
from rushdeck.features.races.store.event_log import read_logs
from rushdeck.features.races.store.read import load_race
from rushdeck.features.replays.model.verify import Fault, verify_replay
from rushdeck.protocol import Race, Refusal
from tests.simulation import rounds
from tests.simulation.conversation import Conversation, Offer
from tests.simulation.disclosure import Disclosure
from tests.simulation.isolation import check_faults_stay_in_their_race, check_times_are_true
from tests.simulation.truth import Broken, read_truth, require

MAY_BE_STORED = ("ack", "unavailable", None)
NO_SUCH_ROWS = {
    "A player has two attempts at one daily.": """
        SELECT 1 FROM races WHERE kind = 'daily' GROUP BY creator_id, variant, day
        HAVING count(*) > 1
    """,
    "An entrant played a round twice.": """
        SELECT 1 FROM races JOIN seats ON race_id = races.id
        WHERE round NOT NULL AND NOT awaits_board
        GROUP BY tournament_id, round, player_id HAVING count(*) > 1
    """,
    "A round that needs no organiser never opened.": """
        SELECT 1 FROM rounds WHERE phase = 'scheduled' AND opens_at NOT NULL
    """,
    "A deal served two rated races.": """
        SELECT 1 FROM races WHERE rated AND status = 'finished' GROUP BY variant, seed
        HAVING count(*) > 1
    """,
    "Somebody was made to play without accepting.": """
        SELECT 1 FROM seats WHERE invited AND status != 'waiting'
    """,
    "A player who lost their seat still has it.": """
        SELECT 1 FROM departures JOIN seats USING (race_id, player_id) WHERE kind = 'player'
    """,
    "A match was rated though a player never had the board.": """
        SELECT 1 FROM seats WHERE awaits_board AND rating_after NOT NULL
    """,
    "A race with an outage was rated.": """
        SELECT 1 FROM races JOIN seats ON race_id = races.id WHERE outage AND rating_after NOT NULL
    """,
}


def check_caught_up(world, earlier):
    """Open sockets have heard all of the `earlier` facts, and no seat has two sockets."""
    holders = Counter()
    for link in world.links:
        facts = earlier.get(link.race_id)
        if link.is_open and facts:
            with _blaming(link.name):
                Conversation(link).check_caught_up(facts, world.disk.facts[link.race_id])
            if link.player and link.player.id in facts.seat_of:
                holders[link.race_id, link.player.name] += 1
    require(max(holders.values(), default=1) == 1, "A seat has two sockets.", holders)


def check_record(world):
    truth = read_truth(world.disk.sql)
    for promise, query in NO_SUCH_ROWS.items():
        require(not world.disk.sql.execute(query).fetchall(), promise)
    check_faults_stay_in_their_race(world)
    check_times_are_true(world)
    rounds.check_each_step_is_taken_once(world)
    offers = defaultdict(list)
    for link in world.links:
        with _blaming(link.name):
            _check_link(link, truth[link.race_id])
            offers[link.race_id, link.player and link.player.id] += Conversation(link).offers
    for call in world.calls:
        with _blaming("a request"):
            _check_call(call, truth)
        if call.move:
            offers[call.race_id, call.player.id].append(_offer_of(call))
    for race_id, facts in world.disk.facts.items():
        _check_result(world, race_id)
        for player_id, number in facts.seat_of.items():
            if player_id:
                _check_origins(truth[race_id].seats[number].moves, offers[race_id, player_id])
        if facts.status == "finished":
            world.tally.update(f"game {s.games[-1].status}" for s in truth[race_id].seats.values())
    world.tally.update(
        f"move {o.outcome or 'unanswered'}" for made in offers.values() for o in made
    )


def _check_link(link, truth):
    for at_s, message, facts in link.transcript:
        if isinstance(message, bytes):
            try:
                Disclosure(truth, facts.get(link.race_id), link.player).check(message)
            except Broken as broken:
                raise Broken(f"at {at_s:.4f} s: {broken}") from None


def _check_call(call, truth):
    answer = call.answer
    if answer is None or isinstance(answer, Refusal):
        return
    if call.race_id or isinstance(answer, Race):
        race_id = call.race_id or answer.id
        disclosure = Disclosure(truth[race_id], call.facts.get(race_id), call.player)
        disclosure.check(msgspec.json.encode(answer))
    else:
        rounds.check_answer(call, truth)


def _offer_of(call):
    outcome = call.answer.code if isinstance(call.answer, Refusal) else call.answer and "ack"
    return Offer(call.move.n, call.move.move, outcome)


def _check_origins(moves, offers):
    """Each stored move was made by the seat's player, who was not told that it was refused."""
    stood = {
        (offer.n, offer.move.strip().lower())
        for offer in offers
        if offer.outcome in MAY_BE_STORED and not offer.is_blind
    }
    for n, move in enumerate(moves[1:], 1):
        require(move in ENDINGS or (n, move) in stood, f"Move {n}, {move}, should not be stored.")


def _check_result(world, race_id):
    states = [facts[race_id] for facts in world.disk.history if race_id in facts]
    results = [state for state in states if state.status == "finished"]
    require(states[-1].status in ("finished", "cancelled"), "A race never ended.", race_id)
    for result in results:  # Only a strike may change the ranks.
        first = next(other for other in results if other.struck == result.struck)
        is_same = (result.stored, result.ranks) == (results[0].stored, first.ranks)
        require(is_same, "A race has two results.", results)
    if results:
        require(states[-1].unsealed, "A finished race stays sealed.", race_id)
        try:
            verify_replay(world.disk.read(lambda conn: _replay(conn, race_id)))
        except Fault as fault:
            raise Broken(f"A replay does not verify: {fault}") from None


def _replay(conn, race_id):
    race = load_race(conn, race_id)
    return views.replay(race, None, read_logs(conn, race))


@contextlib.contextmanager
def _blaming(name):
    try:
        yield
    except Broken as broken:
        raise Broken(f"{name}: {broken}") from None
