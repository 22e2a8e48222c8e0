from datetime import UTC, date, datetime

import pytest

from rushdeck.infra.common import days
from rushdeck.infra.common.times import to_unix_ms
from rushdeck.protocol import Refusal

TODAY = date(2028, 3, 1)


def test_a_day_closes_at_the_first_millisecond_of_the_next():
    midnight = to_unix_ms(datetime(2028, 3, 1, tzinfo=UTC))
    assert days.closes_at(date(2028, 2, 29)) == midnight
    assert (days.day_of(midnight - 1), days.day_of(midnight)) == (date(2028, 2, 29), TODAY)


def test_a_week_belongs_to_its_iso_year():
    week = days.week_of(date(2027, 1, 1))
    assert week == ("week", "2026-W53", date(2026, 12, 28), date(2027, 1, 3))
    assert days.parse_week("2026-w53", TODAY) == week


def test_a_leap_february_has_its_29th():
    assert days.parse_month("2028-02", TODAY).last == date(2028, 2, 29)


@pytest.mark.parametrize("typed", ["today", " Today ", "2028-03-01", "2028-3-1"])
def test_a_day_is_read_as_people_write_it(typed):
    assert days.parse_day(typed, TODAY) == TODAY


@pytest.mark.parametrize(
    ("parse", "typed", "code", "cause"),
    [
        (days.parse_day, "2027-02-29", "bad_day", "no day 2027-02-29"),
        (days.parse_day, "0000-01-01", "bad_day", "no day"),
        (days.parse_day, "01/03/2028", "bad_day", "written like"),
        (days.parse_day, "２０２８-03-01", "bad_day", "written like"),
        (days.parse_day, "2028-03-02", "not_found", "has not begun"),
        (days.parse_week, "2027-W53", "bad_day", "no week 53 in 2027"),
        (days.parse_week, "2027-12", "bad_day", "written like"),
        (days.parse_week, "9999-W52", "not_found", "has not begun"),
        (days.parse_month, "2027-13", "bad_day", "no month 2027-13"),
        (days.parse_month, "2028-04", "not_found", "has not begun"),
    ],
)
def test_a_bad_date_is_refused_with_its_cause(parse, typed, code, cause):
    with pytest.raises(Refusal, match=cause) as refused:
        parse(typed, TODAY)
    assert refused.value.code == code
