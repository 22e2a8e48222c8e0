from rushdeck.features.inbox.model.change_cursor import (
    MAX_MISSING,
    MISSING_FOR_MS,
    ChangeCursor,
)


def test_a_number_that_is_passed_over_is_waited_for_until_it_comes_or_cannot():
    cursor = ChangeCursor(0, now=0)
    assert cursor.advance([4, 1], now=0)
    assert (cursor.after, list(cursor.missing)) == (4, [2, 3])
    assert cursor.advance([3, 5], now=MISSING_FOR_MS - 1)
    assert (cursor.after, list(cursor.missing)) == (5, [2])
    assert cursor.advance([], now=MISSING_FOR_MS)
    assert not cursor.missing


def test_a_new_reader_waits_for_transactions_that_are_under_way():
    cursor = ChangeCursor(9, now=0, missing=[7, 3])
    assert cursor.advance([3], now=0)
    assert (cursor.after, list(cursor.missing)) == (9, [7])


def test_a_reader_gives_up_on_a_gap_that_is_too_wide():
    assert not ChangeCursor(0, now=0).advance([MAX_MISSING + 2], now=0)
