import pytest

from rushdeck.features.live.service.batch_pause import BatchPause

LONGEST_S = 0.01


def after_steady_play(moves_per_s):
    """A pause that has seen ten seconds of batches, 20 ms apart."""
    pause = BatchPause(LONGEST_S)
    for batch in range(501):
        pause.after(moves_per_s // 50, batch / 50)
    return pause


def test_a_lone_player_never_waits_however_fast():
    pause = BatchPause(LONGEST_S)
    assert {pause.after(1, move / 5000) for move in range(10_000)} == {0}


def test_a_busy_server_pauses_longest():
    assert after_steady_play(1200).after(24, 10.02) == LONGEST_S


@pytest.mark.parametrize("stall_s", [0.02, 0.1])
def test_the_large_batch_after_a_stall_does_not_earn_a_long_pause(stall_s):
    pause_s = after_steady_play(250).after(int(250 * stall_s), 10 + stall_s)
    assert pause_s == pytest.approx(LONGEST_S / 4, rel=0.15)
