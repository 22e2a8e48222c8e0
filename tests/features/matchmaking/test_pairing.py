from rushdeck.features.matchmaking.model import Queue, Waiting, choices, next_merger

DUEL = Queue("thieves-rush", 2, bots=False)


def test_the_nearest_rating_comes_first_and_then_the_longest_wait():
    lobbies = [Waiting(0, "far", 1650), Waiting(2, "late", 1510), Waiting(1, "early", 1490)]
    assert [lobby.race_id for lobby in choices(DUEL, lobbies, 1500, 3)] == ["early", "late", "far"]


def test_a_window_widens_with_waiting():
    lobbies = [Waiting(0, "a", 1950)]
    assert choices(DUEL, lobbies, 1500, 9_999) == []
    assert choices(DUEL, lobbies, 1500, 10_000) == lobbies


def test_a_larger_race_takes_any_rating():
    lobbies = [Waiting(0, "a", 2500)]
    assert choices(DUEL._replace(seats=4), lobbies, 1500, 0) == lobbies


def test_the_nearest_two_in_reach_are_merged_into_the_earlier_lobby():
    low, middle, high = Waiting(0, "a", 1000), Waiting(2, "b", 1400), Waiting(1, "c", 1700)
    assert next_merger([low, middle, high], 1000) is None
    assert next_merger([low, middle, high], 60_000) == (high, middle)
