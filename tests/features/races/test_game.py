from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rushdeck.features.live.model.checkpoint import can_be_stored, decode_game, encode_game
from rushdeck.features.live.model.history import History
from rushdeck.features.races.model import views
from rushdeck.features.races.model.game import Game, fold, opening
from rushdeck.features.races.model.ranking import ranks
from rushdeck.protocol import MAX_EVENTS, Event
from rushdeck.rules import IllegalMove
from tests.support.positions import THIEVES, position, random_move
from tests.support.vectors import VARIANT_IDS, line_ending_in


def played(game, moves, every_ms=1000):
    return fold(game, [Event(n, n * every_ms, move) for n, move in enumerate(moves, 1)])


@settings(max_examples=20)
@given(st.sampled_from(VARIANT_IDS), st.integers(0, 10**9))
def test_the_replay_equals_the_live_board_after_every_event(variant, number):
    live, random = [opening(variant, str(number))], Random(number)
    history, events = History(live[0]), []
    while live[-1].status == "playing" and len(events) < 150:
        move = random_move(live[-1].position, random)
        live.append(live[-1].after_move(move, live[-1].at_ms + random.randrange(900)))
        events.append(Event(live[-1].n, live[-1].at_ms, move.text))
        history.append(move.text, live[-1])
    for n, game in enumerate(live):
        for rebuilt in (fold(live[0], events[:n]), history.game_after(n)):
            assert views.game_board(rebuilt) == views.game_board(game)
            assert rebuilt[1:] == game[1:]


@pytest.mark.parametrize("variant", VARIANT_IDS)
def test_a_history_from_a_stored_checkpoint_equals_one_from_the_deal(variant):
    seed, line = line_ending_in("won", variant)
    games = [opening(variant, seed)]
    for n, move in enumerate(line, 1):
        games.append(games[-1].after(Event(n, 700 * n, move)))
    storable = [game for game in games if can_be_stored(game)]
    assert [decode_game(encode_game(game)) for game in storable] == storable
    history = History(decode_game(encode_game(start := storable[5])))
    for game in games[start.n + 1 :]:
        history.append(line[game.n - 1], game)
    for game in games[start.n + 1 :]:
        assert history.holds(game.n, line[game.n - 1])
        assert views.game_board(history.game_after(game.n)) == views.game_board(game)
    assert not history.holds(start.n, line[start.n - 1])


@pytest.mark.parametrize("variant", VARIANT_IDS)
@pytest.mark.parametrize("status", ["won", "lost"])
def test_a_game_that_has_ended_takes_nothing_more(variant, status):
    seed, line = line_ending_in(status, variant)
    game = played(opening(variant, seed), line)
    assert (game.status, views.game_board(game).can_undo) == (status, False)
    for move in ("u", "resign"):
        with pytest.raises(IllegalMove, match="over"):
            game.after(Event(game.n + 1, game.at_ms, move))


def test_moving_a_card_back_and_forth_gains_nothing():
    start = Game(position(THIEVES, "AS", "2S", "9H"))
    assert played(start, ["t2>t3", "t3>t2"]).time_ms == 0
    cycled = played(start, ["t0>f", "t1>f", "u", "t1>f", "u", "u", "t0>f", "t1>f"])
    assert (cycled.foundation, cycled.time_ms) == (2, 2000)
    taken_back = played(start, ["t0>f", "t1>f", "u", "resign"])
    assert (taken_back.foundation, taken_back.time_ms) == (1, 1000)


def test_the_5000th_event_ends_the_game():
    start, shuffle = Game(position(THIEVES, "9H")), ["t0>t1", "t1>t0"] * (MAX_EVENTS // 2)
    assert played(start, shuffle[:-1]).status == "playing"
    assert played(start, shuffle).status == "timed_out"


def test_more_cards_then_less_time_ranks_first_and_equals_share():
    start = Game(position(THIEVES, "AS", "2S", "9H"))
    one, two = ["t0>f"], ["t0>f", "t1>f"]
    games = [
        played(start, one, 5),
        played(start, two),
        start,
        played(start, two),
        played(start, one),
    ]
    assert ranks(games) == [3, 1, 5, 1, 4]
