import asyncio

from rushdeck.app.specs.examples import EXAMPLES
from rushdeck.client.pending import MAX_UNANSWERED, PendingMoves
from rushdeck.protocol import Ack, Rejected

BOARD = EXAMPLES[Ack].board


def ack(n):
    return Ack(n, "d", 0, "playing", BOARD)


def rejected(n, code):
    return Rejected(n, code, "No.", n - 1, BOARD)


def queued(count, board_n=0):
    pending = PendingMoves()
    answers = [asyncio.get_running_loop().create_future() for _ in range(count)]
    for answer in answers:
        pending.add(board_n, "d", answer)
    return pending, answers


def numbers(pending):
    return [move.n for move in pending.take_unsent()]


async def test_moves_are_numbered_on_from_the_board_and_sent_once():
    pending, _ = queued(3, board_n=7)
    assert numbers(pending) == [8, 9, 10]
    assert numbers(pending) == []


async def test_a_new_socket_gets_the_unanswered_moves_under_their_old_numbers():
    pending, answers = queued(3)
    numbers(pending)
    pending.settle(ack(1))
    pending.start_over()
    assert numbers(pending) == [2, 3]
    assert [answer.done() for answer in answers] == [True, False, False]


async def test_after_a_passing_rejection_all_are_sent_again_once_their_answers_are_in():
    pending, answers = queued(3)
    numbers(pending)
    assert pending.settle(rejected(1, "unavailable"))
    assert not pending.settle(rejected(2, "out_of_sequence"))
    assert numbers(pending) == []
    pending.settle(rejected(3, "out_of_sequence"))
    assert numbers(pending) == [1, 2, 3]
    assert not any(answer.done() for answer in answers)


async def test_answers_to_abandoned_moves_do_not_settle_new_ones_of_the_same_number():
    pending, answers = queued(2)
    numbers(pending)
    pending.settle(rejected(1, "illegal_move"))
    assert [answer.exception().code for answer in answers] == ["illegal_move"] * 2
    fresh = asyncio.get_running_loop().create_future()
    pending.add(0, "d", fresh)
    pending.settle(rejected(2, "out_of_sequence"))
    assert numbers(pending) == [1]
    pending.settle(ack(1))
    assert fresh.result().n == 1


async def test_only_so_many_moves_are_in_flight_and_a_cancelled_wait_keeps_its_move():
    pending, answers = queued(MAX_UNANSWERED + 5)
    answers[0].cancel()
    assert numbers(pending) == list(range(1, MAX_UNANSWERED + 1))
    pending.settle(ack(1))
    assert numbers(pending) == [MAX_UNANSWERED + 1]
