"""A real tournament's answers, falsified one at a time."""

import copy
import json
from types import SimpleNamespace

import msgspec
import pytest

from rushdeck.features.replays.model.verify import Fault
from rushdeck.features.tournaments.model.verify import TournamentAudit
from rushdeck.protocol import Replay, Standing, Tournament
from tests.support.tournaments import LIVE, WINDOW, Event


async def answers_about(event):
    export = await event.server.request("GET", f"{event.path}/export")
    replays = [json.loads(line) for line in export.text.splitlines()]
    tournament, rows = await event.get(), await event.entries()
    return SimpleNamespace(
        tournament=tournament, rounds=tournament["rounds"], replays=replays, rows=rows, total=None
    )


def audit(given):
    checked = TournamentAudit(msgspec.convert(given.tournament, Tournament))
    for replay in given.replays:
        checked.add_replay(msgspec.convert(replay, Replay))
    rows = msgspec.convert(given.rows, list[Standing])
    return checked.check_standings(rows, given.total or len(rows))


def swap_the_leaders(given):
    given.rows[:2] = given.rows[1] | {"rank": 1}, given.rows[0] | {"rank": 2}


def hide_a_game(given):
    """Its row goes too, so that only the points of the others show it."""
    hidden = given.rows.pop(2)["rounds"][0]["race_id"]
    given.replays = [replay for replay in given.replays if replay["race"]["id"] != hidden]


def deal_twice(given):
    given.rounds[1] |= {name: given.rounds[0][name] for name in ("seed", "commitment", "solution")}


FALSEHOODS = [
    (lambda g: g.tournament.update(status="running"), "not over"),
    (lambda g: g.tournament.update(variant="thieves-rush"), "Round 1: The seed is not the one"),
    (lambda g: g.tournament.update(drop_worst=1), "Row 1 .* `dropped` in round"),
    (lambda g: g.tournament.update(drop_worst=2), "no round that counts"),
    (lambda g: g.rounds.clear(), "no round that counts"),
    (lambda g: g.rounds.reverse(), "not numbered"),
    (lambda g: g.rounds[1].update(status="cancelled"), "a round of it was cancelled"),
    (lambda g: g.rounds[0].update(seed="other"), "Round 1: The seed is not the one"),
    (lambda g: g.rounds[0].update(seed=None), "Round 1: .* withheld"),
    (lambda g: g.rounds[0].update(commitment=None), "not played on the deal of round 1"),
    (lambda g: g.rounds[0]["solution"].pop(), "Round 1: The solution does not win"),
    (deal_twice, "Round 2: Its deal is that of an earlier round"),
    (lambda g: g.rounds[0].update(time_limit_s=599), "It was given 600 s"),
    (lambda g: g.replays[0]["race"].update(round=2), "not played on the deal of round 2"),
    (lambda g: g.replays[0]["race"].update(round=3), "not a race of this tournament"),
    (lambda g: g.replays[0]["race"].update(tournament_id="x"), "not a race of this tournament"),
    (lambda g: g.replays[0]["race"].update(created_at="2026-03-11T12:00:00Z"), "not begun while"),
    (lambda g: g.replays[0]["race"].update(created_at="2026-03-10T12:00:00"), "time zone"),
    (lambda g: g.replays[0]["seats"][0]["events"][0].update(move="r"), "Seat 0, event 1"),
    (lambda g: g.replays.append(g.replays[0]), "second game of the round"),
    (lambda g: g.replays.pop(), r"Row 1 .* rounds is given as \[1, 2\]"),
    (hide_a_game, "Row 1 .* `points` in round 1 is given as 666, but play gives 500"),
    (lambda g: setattr(g, "total", 9), "say that they have 9 rows"),
    (lambda g: g.rows.append(g.rows[-1]), "Row 5 .* another row"),
    (swap_the_leaders, "Row 2 .* below a worse total"),
    (lambda g: g.rows[1].update(rank=1), "Row 2 .* rank is given as 1"),
    (lambda g: g.rows[0].update(points=2000), "total `points` is given as 2000"),
    (lambda g: g.rows[0].update(foundation=99), "total `foundation`"),
    (lambda g: g.rows[0].update(time_ms=1), "total `time_ms`"),
    (lambda g: g.rows[0]["rounds"].pop(), r"rounds is given as \[1\]"),
    (lambda g: g.rows[0]["rounds"][0].update(struck=True), "`struck` in round 1"),
    (lambda g: g.rows[0]["rounds"][0].update(race_id="x"), "`race_id` in round 1"),
    (lambda g: g.rows[1].update(out_after=1), "out after round 1, but played on"),
    (lambda g: g.rows[3].update(out_after=2), "round 2, which had no cut"),
    (lambda g: g.rows[2].update(out_after=None), "Cy went on after round 1"),
]


async def test_a_true_tournament_holds_and_each_falsehood_is_named(sqlite_server):
    rounds = [WINDOW | {"qualify": 2}, LIVE]
    event = await Event.make(sqlite_server, rounds, ["Ada", "Bo", "Cy", "Di"])
    await event.play_round(1, {"Ada": 3, "Bo": 2, "Cy": 1})
    await event.play_round(2, {"Ada": 1, "Bo": 4})
    true = await answers_about(event)
    assert [row["player"]["name"] for row in true.rows] == ["Bo", "Ada", "Cy", "Di"]
    assert audit(true) == ([], [], [])
    for falsify, cause in FALSEHOODS:
        falsify(false := copy.deepcopy(true))
        with pytest.raises(Fault, match=cause):
            audit(false)
    true.rounds[0]["qualify"] = 3
    assert audit(true).doubtful_cuts == ["Cy is out after round 1, but had qualified."]


async def test_a_cut_holds_after_a_kick_and_is_doubted_after_a_later_strike(sqlite_server):
    rounds = [LIVE | {"qualify": 2}, WINDOW]
    event = await Event.make(sqlite_server, rounds, ["Ada", "Bo", "Cy"])
    await event.play_round(1, {"Ada": 3, "Bo": 2, "Cy": 1})
    await event.play_round(2, {"Ada": 1, "Bo": 1})
    ada, bo = event["Ada"].id, event["Bo"].id
    await event.do("kick", player=ada)
    assert audit(await answers_about(event)) == ([ada], [], [])
    await event.do("strike", player=bo, round=1)
    doubt = "Cy is out after round 1, but had qualified."
    assert audit(await answers_about(event)) == ([ada], [(1, bo)], [doubt])


async def test_a_place_left_by_a_withdrawal_goes_to_the_next_until_their_round_opens(server):
    names = ["Ada", "Bo", "Cy", "Di", "Ed"]
    event = await Event.make(server, [LIVE, LIVE | {"qualify": 2}, LIVE, LIVE], names)

    async def still_in_after_withdrawing(name):
        await server.post(f"{event.path}/withdraw", event[name])
        await event.pass_time()
        return [e["player"]["name"] for e in await event.entries() if e["out_after"] is None]

    await event.play_round(1, dict(zip(names, [5, 4, 3, 2, 1], strict=True)))
    assert await still_in_after_withdrawing("Ada") == names
    await event.play_round(2, {})
    assert await still_in_after_withdrawing("Ada") == ["Bo", "Cy"]
    assert await still_in_after_withdrawing("Bo") == ["Cy", "Di"]
    assert await event.refused("join", event["Bo"]) == (409, "entry_closed")

    await event.play_round(3, {"Di": 1})
    assert await still_in_after_withdrawing("Cy") == ["Di", "Cy"]
    await event.join("Cy")
    await server.post(f"{event.path}/withdraw", event["Di"])
    await event.play_round(4, {"Cy": 1})
    assert audit(await answers_about(event)) == ([], [], [])
