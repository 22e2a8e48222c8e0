from datetime import date

import msgspec
import pytest
from msgspec.structs import replace

from rushdeck.app.specs.examples import EXAMPLES
from rushdeck.features.daily.model.verify import DayAudit
from rushdeck.features.replays.model.verify import Fault
from rushdeck.protocol import Daily, Entry, Player
from tests.support.replays import (
    COMMITMENT,
    SEED,
    WINNING_LINE,
    as_struct,
    replay_of,
    seat_playing,
)

DAILY = replace(EXAMPLES[Daily], variant="thieves-rush", seed=SEED, commitment=COMMITMENT)


def attempt(name, step_ms, **race_fields):
    fields = {"id": f"race-of-{name}", "kind": "daily", "day": "2026-03-14", **race_fields}
    return replay_of(seat_playing(0, name, WINNING_LINE, rank=1, step_ms=step_ms), **fields)


def row(replay, rank):
    race = replay["race"]
    return msgspec.convert(race["seats"][0] | {"race_id": race["id"], "rank": rank}, Entry)


ATTEMPTS = [attempt("Ada", 900), attempt("Bo", 900), attempt("Cy", 950)]
ADA, BO, CY = (row(replay, rank) for replay, rank in zip(ATTEMPTS, (1, 1, 3), strict=True))


def audited(replays=ATTEMPTS, daily=DAILY):
    audit = DayAudit(daily)
    for replay in replays:
        audit.add_replay(as_struct(replay))
    return audit


def test_a_true_board_holds_and_leaves_no_attempt_over():
    audit = audited()
    audit.check_leaderboard([ADA, BO, CY], total=3)
    assert audit.unranked == []


def test_an_attempt_left_off_the_board_is_reported():
    audit = audited()
    audit.check_leaderboard([BO, replace(CY, rank=2)], total=2)
    assert audit.unranked == ["race-of-Ada"]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([ADA, BO], "says that it has 3 rows, but has 2"),
        ([ADA, BO, replace(CY, rank=2)], "Row 3 .* is ranked 2, but its result is ranked 3"),
        ([ADA, BO, replace(CY, time_ms=CY.time_ms - 1)], "Row 3 .* but play gives 104 in"),
        ([ADA, BO, replace(CY, foundation=103)], "gives 103 cards"),
        ([ADA, BO, replace(CY, race_id="made-up")], "has no replay"),
        ([ADA, ADA, CY], "Row 2 .* has no replay of its own"),
        ([ADA, BO, replace(CY, player=Player("eve", "Eve"))], "another player's game"),
        ([CY, ADA, BO], "Row 2 .* below a worse result"),
    ],
)
def test_a_false_row_is_caught(rows, cause):
    with pytest.raises(Fault, match=cause):
        audited().check_leaderboard(rows, total=3)


@pytest.mark.parametrize(
    ("replay", "cause"),
    [
        (attempt("Di", 900, kind="custom"), "not an attempt at this day's"),
        (attempt("Di", 900, day="2026-03-13"), "not an attempt at this day's"),
        (attempt("Di", 900, created_at="2026-03-15T00:00:00Z"), "not begun on its day"),
        (attempt("Di", 900, time_limit_s=3600, ends_at="2026-03-14T10:30:00Z"), "given 3600 s"),
        (attempt("Ada", 800, id="again"), "Race again: It is its player's second attempt"),
        (attempt("Di", 900, proven=False), "Race race-of-Di: The race's `proven`"),
    ],
)
def test_an_attempt_that_does_not_belong_is_caught(replay, cause):
    with pytest.raises(Fault, match=cause):
        audited([*ATTEMPTS, replay])


def test_an_attempt_on_another_deal_than_the_days_is_caught():
    with pytest.raises(Fault, match="not played on the day's deal"):
        audited(daily=replace(DAILY, seed="another"))


def test_a_sealed_day_cannot_be_checked():
    with pytest.raises(Fault, match="The seed of 2026-12-25 is still secret"):
        DayAudit(replace(DAILY, seed=None, day=date(2026, 12, 25)))
