"""The server at a glance."""

from datetime import date
from typing import Any

from sqlalchemy import Connection, Select, func, select

from rushdeck.features.connections.tables import connections
from rushdeck.features.deals.tables import deal_pool
from rushdeck.features.fairplay.store.evidence import count_open
from rushdeck.features.leaderboards.model.scores import LeaderboardKey
from rushdeck.features.leaderboards.store import rank_counts
from rushdeck.features.players.tables import players
from rushdeck.features.races.tables import races
from rushdeck.features.reports.store import OPEN_SUBJECTS
from rushdeck.infra.common.days import DAY_MS, closes_at, one_day
from rushdeck.protocol import Overview, VariantOverview
from rushdeck.rules import VARIANTS


def read_overview(conn: Connection, today: date) -> Overview:
    def count(rows: Select[Any]) -> int:
        return conn.execute(select(func.count()).select_from(rows.subquery())).scalar_one()

    accounts = select(players.c.id).where(players.c.deleted_at.is_(None))
    live = select(races.c.id).where(races.c.due_at.is_not(None))
    finished_today = select(races.c.id).where(
        races.c.listed.in_([False, True]),  # The first column of the index that serves this.
        races.c.status == "finished",
        races.c.created_at >= closes_at(today) - DAY_MS,
    )
    variants = []
    for variant in VARIANTS:
        daily = LeaderboardKey.of_period(variant, one_day(today))
        results = rank_counts.total(conn, daily, flagged=True)
        variants.append(
            VariantOverview(
                variant=variant,
                pool=count(select(deal_pool.c.variant).filter_by(variant=variant)),
                races=count(finished_today.filter_by(variant=variant)),
                daily_results=results,
                flagged=results - rank_counts.total(conn, daily, flagged=False),
            )
        )
    return Overview(
        players=count(accounts),
        online=count(select(connections.c.player_id).distinct()),
        banned=count(accounts.where(players.c.banned_at.is_not(None))),
        races_waiting=count(live.filter_by(status="waiting")),
        races_running=count(live.filter_by(status="running")),
        open_reports=count(OPEN_SUBJECTS),
        open_evidence=count_open(conn),
        variants=variants,
    )
