from datetime import date

import pytest

from rushdeck.features.profiles import model as streaks
from rushdeck.protocol import Streak

TODAY = date(2028, 3, 1)


@pytest.mark.parametrize(
    ("days_ago", "streak"),
    [
        ([], Streak(0, 0)),
        ([2, 1, 0], Streak(3, 3)),
        ([2, 1], Streak(2, 2)),
        ([3, 2], Streak(0, 2)),
        ([5, 4, 3, 0], Streak(1, 3)),
    ],
)
def test_a_streak_lasts_until_a_whole_day_is_missed(days_ago, streak):
    assert streaks.streak([TODAY - streaks.ONE_DAY * ago for ago in days_ago], TODAY) == streak
