import asyncio
import time

import pytest

from rushdeck.client import Client
from rushdeck.domain.verify import verify_replay
from rushdeck.loadtest.run import Crowd, Plan
from rushdeck.loadtest.simulated_client import Member
from rushdeck.loadtest.target_server import RushdeckVenue, Venue


class Scripted(Member):
    """A member of a make-believe server, whose answer to a move is `answer(member, n)`."""

    async def connect(self):
        self.wire = self

    def close(self):
        pass

    def send_move(self, wire, n, move):
        asyncio.get_running_loop().call_soon(self.answer, self, n)

    def tell_rival(self, n):
        seat = self.players.index(self)
        self.players[1 - seat].heard(seat, n)

    greet = read = None


class ScriptedVenue(Venue):
    def __init__(self, answer):
        self.answer = answer

    async def seat(self, tally, script, seats):
        players = []
        for seat in range(seats):
            players.append(Scripted(tally, players, "", script.line(seat)))
            players[-1].answer = self.answer
        return players


async def play_scripted(answer, **changes):
    plan = {"races": 1, "seats": 2, "pace": 50, "seconds": 0.2, "warm_up_s": 0, "patience_s": 0.05}
    async with Crowd(ScriptedVenue(answer), Plan(**plan | changes)) as crowd:
        await crowd.gather()
        return await crowd.play()


def answer_well(member, n):
    member.acked(n)
    member.tell_rival(n)


async def test_every_move_of_a_paced_run_is_stored_timed_and_heard_by_all(server):
    plan = Plan(races=2, seats=3, spectators=2, pace=20, seconds=0.25, warm_up_s=0, head_start=4)
    venue = RushdeckVenue(server.url)
    async with Crowd(venue, plan) as crowd:
        await crowd.gather()
        report = await crowd.play()
        crowd.disconnect()
        await venue.end_races(crowd.races)
    assert report.errors == {}
    assert (report.players, report.spectators) == (6, 4)
    assert (report.ack.count, report.rival.count) == (6 * 5, 6 * 5 * (2 + 2))
    async with Client(server.url) as client:
        for players in crowd.races:
            replay = await client.replay(players[0].race_id)
            verify_replay(replay)
            logs = [[event.move for event in seat.events] for seat in replay.seats]
            assert logs == [[*player.line, "resign"] for player in players]


async def test_a_flat_out_run_ends_early_when_a_game_is_used_up(sqlite_server):
    plan = Plan(races=1, seats=1, pace=None, seconds=600, warm_up_s=600, most_moves=40)
    async with Crowd(RushdeckVenue(sqlite_server.url), plan) as crowd:
        await crowd.gather()
        report = await crowd.play()
    assert (crowd.tally.acked, report.errors, report.rival) == (40, {}, None)


async def test_illegal_moves_are_counted_by_their_code(sqlite_server):
    plan = Plan(races=1, seats=1, pace=20, seconds=0.1, warm_up_s=0)
    async with Crowd(RushdeckVenue(sqlite_server.url), plan) as crowd:
        await crowd.gather()
        crowd.players[0].line = ["u", "d"]
        report = await crowd.play()
    assert report.errors == {"illegal_move": 1, "out_of_sequence": 1}


async def test_a_stall_counts_against_every_move_that_fell_due_during_it():
    stalls = [0.4]

    def answer(member, n):
        time.sleep(stalls.pop() if stalls else 0)
        answer_well(member, n)

    report = await play_scripted(answer)
    assert report.ack.count == 20
    assert min(report.ack.p50_ms, report.rival.p50_ms) >= 200


async def test_the_warm_up_is_not_timed():
    report = await play_scripted(answer_well, warm_up_s=0.125, seconds=0.25, pace=16)
    assert report.ack.count == 2 * 4


@pytest.mark.parametrize(
    ("answer", "error"),
    [
        (lambda member, n: None, "unanswered"),
        (lambda member, n: member.acked(n), "events_missed"),
        (lambda member, n: (answer_well(member, n), member.tell_rival(n)), "events_repeated"),
    ],
)
async def test_what_a_server_withholds_or_repeats_is_an_error(answer, error):
    assert (await play_scripted(answer)).errors == {error: 20}


async def test_a_run_ends_when_the_server_is_gone(sqlite_url, start_process):
    process = await start_process(sqlite_url)
    plan = Plan(races=1, seats=2, pace=1, seconds=600, warm_up_s=0)
    async with Crowd(RushdeckVenue(process.url), plan) as crowd:
        await crowd.gather()
        await process.kill()
        report = await crowd.play()
    assert report.errors["closed_1006"] == 2
