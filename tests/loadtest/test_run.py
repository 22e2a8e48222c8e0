import asyncio
import time

import pytest

from rushdeck.client import Client
from rushdeck.features.replays.model.verify import verify_replay
from rushdeck.loadtest.run import LoadRun, Plan
from rushdeck.loadtest.simulated_client import SimulatedClient
from rushdeck.loadtest.target_server import RushdeckTarget, TargetServer


class Scripted(SimulatedClient):
    """A client of a make-believe server, whose answer to a move is `answer(client, n)`."""

    async def connect(self):
        self.socket = self

    def close(self):
        pass

    def send_move(self, socket, n, move):
        asyncio.get_running_loop().call_soon(self.answer, self, n)

    def tell_rival(self, n):
        seat = self.players.index(self)
        self.players[1 - seat].saw_move(seat, n)

    greet = read = None


class ScriptedTarget(TargetServer):
    def __init__(self, answer):
        self.answer = answer

    async def seat(self, metrics, script, seats):
        players = []
        for seat in range(seats):
            players.append(Scripted(metrics, players, "", script.line(seat)))
            players[-1].answer = self.answer
        return players


async def play_scripted(answer, **changes):
    plan = {
        "races": 1,
        "seats": 2,
        "pace": 50,
        "seconds": 0.2,
        "warm_up_s": 0,
        "drain_timeout_s": 0.05,
    }
    async with LoadRun(ScriptedTarget(answer), Plan(**plan | changes)) as load_run:
        await load_run.set_up()
        return await load_run.play()


def answer_well(client, n):
    client.acked(n)
    client.tell_rival(n)


async def test_every_move_of_a_paced_run_is_stored_timed_and_heard_by_all(server):
    plan = Plan(races=2, seats=3, spectators=2, pace=20, seconds=0.25, warm_up_s=0, head_start=4)
    target = RushdeckTarget(server.url)
    async with LoadRun(target, plan) as load_run:
        await load_run.set_up()
        report = await load_run.play()
        load_run.disconnect()
        await target.end_races(load_run.races)
    assert report.errors == {}
    assert (report.players, report.spectators) == (6, 4)
    assert (report.ack.count, report.rival.count) == (6 * 5, 6 * 5 * (2 + 2))
    async with Client(server.url) as client:
        for players in load_run.races:
            replay = await client.replay(players[0].race_id)
            verify_replay(replay)
            logs = [[event.move for event in seat.events] for seat in replay.seats]
            assert logs == [[*player.line, "resign"] for player in players]


async def test_a_flat_out_run_ends_early_when_a_game_is_used_up(sqlite_server):
    plan = Plan(races=1, seats=1, pace=None, seconds=600, warm_up_s=600, max_moves=40)
    async with LoadRun(RushdeckTarget(sqlite_server.url), plan) as load_run:
        await load_run.set_up()
        report = await load_run.play()
    assert (load_run.metrics.acked, report.errors, report.rival) == (40, {}, None)


async def test_illegal_moves_are_counted_by_their_code(sqlite_server):
    plan = Plan(races=1, seats=1, pace=20, seconds=0.1, warm_up_s=0)
    async with LoadRun(RushdeckTarget(sqlite_server.url), plan) as load_run:
        await load_run.set_up()
        load_run.players[0].line = ["u", "d"]
        report = await load_run.play()
    assert report.errors == {"illegal_move": 1, "out_of_sequence": 1}


async def test_a_stall_counts_against_every_move_that_fell_due_during_it():
    stalls = [0.4]

    def answer(client, n):
        time.sleep(stalls.pop() if stalls else 0)
        answer_well(client, n)

    report = await play_scripted(answer)
    assert report.ack.count == 20
    assert min(report.ack.p50_ms, report.rival.p50_ms) >= 200


async def test_the_warm_up_is_not_timed():
    report = await play_scripted(answer_well, warm_up_s=0.125, seconds=0.25, pace=16)
    assert report.ack.count == 2 * 4


@pytest.mark.parametrize(
    ("answer", "error"),
    [
        (lambda client, n: None, "unanswered"),
        (lambda client, n: client.acked(n), "events_missed"),
        (lambda client, n: (answer_well(client, n), client.tell_rival(n)), "events_repeated"),
    ],
)
async def test_what_a_server_withholds_or_repeats_is_an_error(answer, error):
    assert (await play_scripted(answer)).errors == {error: 20}


async def test_a_run_ends_when_the_server_is_gone(sqlite_url, start_process):
    process = await start_process(sqlite_url)
    plan = Plan(races=1, seats=2, pace=1, seconds=600, warm_up_s=0)
    async with LoadRun(RushdeckTarget(process.url), plan) as load_run:
        await load_run.set_up()
        await process.kill()
        report = await load_run.play()
    assert report.errors["closed_1006"] == 2
