"""The winners of a week share a band, which is counted by sub-band."""

from random import Random

import pytest
from sqlalchemy import delete, func, insert, select

from rushdeck.features.leaderboards.model.scores import SUB_BAND_WIDTH
from rushdeck.features.leaderboards.store import rank_counts
from rushdeck.features.leaderboards.tables import band_counts
from tests.support.competition import BOARDS, enter_results, stock

PERIODS = (f"{BOARDS}/week/current", f"{BOARDS}/month/current")


def merge_as_an_older_release_does(conn):
    place = band_counts.c.board, band_counts.c.band
    sums = [
        func.sum(band_counts.c[name]).label(name) for name in ("with_flagged", "without_flagged")
    ]
    merged = conn.execute(select(*place, *sums).group_by(*place)).mappings().all()
    conn.execute(delete(band_counts))
    conn.execute(insert(band_counts), merged)


def recount(conn):
    for leaderboard in rank_counts.every_leaderboard(conn):
        for of_one_band in rank_counts.corrections(conn, leaderboard):
            rank_counts.adjust(conn, of_one_band)


def sub_bands(conn):
    in_weeks = select(band_counts.c.sub_band).where(band_counts.c.board.contains("/week/"))
    return set(conn.scalars(in_weeks))


@pytest.mark.parametrize("flagged", [True, False])
async def test_winners_ranks_are_right_before_and_after_an_older_release_has_written(
    server, flagged
):
    await stock(server)
    random, shown = Random(3), {}
    times = [step * SUB_BAND_WIDTH + nudge for step in (1, 2, 5) for nudge in (-1, 0, 1)]

    async def add_winners(first):
        wins = [(104, time_ms, random.random() < 0.3) for time_ms in times]
        ids = await server.db.write(enter_results, wins, server.clock.now(), first)
        shown.update({i: w[1] for i, w in zip(ids, wins, strict=True) if flagged or not w[2]})

    async def check_ranks():
        for path in PERIODS:
            for player_id, time_ms in shown.items():
                page = await server.get(path, around=player_id, limit=1, flagged=flagged)
                assert page["entries"][0]["rank"] == 1 + sum(t < time_ms for t in shown.values())
                assert page["total"] == len(shown)

    await add_winners(0)
    split = await server.db.read(sub_bands)
    assert len(split) == 5
    await check_ranks()

    await server.db.write(merge_as_an_older_release_does)
    await add_winners(100)
    assert await server.db.read(sub_bands) == {None, *split}
    await check_ranks()

    await server.db.write(recount)
    assert await server.db.read(sub_bands) == split
    await check_ranks()
