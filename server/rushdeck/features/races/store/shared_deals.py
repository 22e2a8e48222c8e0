"""Deals that many races share: storing, finding, locking and unsealing them."""

from typing import Any

from sqlalchemy import Connection, Row, Table, and_, bindparam, insert, select, update

from rushdeck.features.deals.model import Deal
from rushdeck.features.deals.tables import dailies, round_deals
from rushdeck.features.races.model.policy import Kind
from rushdeck.features.races.model.seal import SharedDeal
from rushdeck.features.races.tables import races


class SharedDeals:
    """One table of them, played by races of the given kinds.

    The table has the columns `variant`, `seed`, `solution`, `difficulty` and `unsealed`. The `key`
    columns name a deal, both there and in `races`. Each method takes their values, in that order.
    """

    def __init__(self, table: Table, kinds: tuple[Kind, ...], key: tuple[str, ...]) -> None:
        self.table, self._key = table, key
        self.is_played_by_race = and_(*(table.c[name] == races.c[name] for name in key))
        """The condition on which to join the table to `races`."""
        self._parameters = [f"key_{name}" for name in key]
        its_row = [table.c[name] == bindparam(f"key_{name}") for name in key]
        its_races = [races.c[name] == bindparam(f"key_{name}") for name in key]
        self._find = select(table).where(*its_row)
        self._lock_shared = self._find.with_for_update(read=True, key_share=True)
        self._lock = self._find.with_for_update()
        self._unseal = update(table).where(*its_row).values(unsealed=True)
        self._live_race = (
            select(races.c.id)
            .where(races.c.due_at.is_not(None), races.c.kind.in_(kinds), *its_races)
            .order_by(races.c.due_at)
            .limit(1)
        )

    def add(self, conn: Connection, variant: str, deal: Deal, *key: object) -> SharedDeal:
        """Store a deal, sealed."""
        row = {**dict(zip(self._key, key, strict=True)), **deal._asdict()}
        conn.execute(insert(self.table), {**row, "variant": variant, "unsealed": False})
        return SharedDeal(variant, deal, unsealed=False)

    def find(self, conn: Connection, *key: object) -> SharedDeal | None:
        row = conn.execute(self._find, self._values(key)).first()
        return shared_deal_of(row) if row else None

    def lock_for_new_race(self, conn: Connection, *key: object) -> SharedDeal | None:
        """As `find`. `unseal` waits for this lock, and so sees every race that got in."""
        row = conn.execute(self._lock_shared, self._values(key)).first()
        return shared_deal_of(row) if row else None

    def is_in_play(self, conn: Connection, *key: object) -> bool:
        return conn.scalar(self._live_race, self._values(key)) is not None

    def unseal(self, conn: Connection, *key: object) -> None:
        """Unseal a deal that has closed to new races, unless one of its races is still live."""
        conn.execute(self._lock, self._values(key))
        if not self.is_in_play(conn, *key):
            conn.execute(self._unseal, self._values(key))

    def _values(self, key: tuple[object, ...]) -> dict[str, object]:
        return dict(zip(self._parameters, key, strict=True))


def shared_deal_of(row: Row[Any]) -> SharedDeal:
    return SharedDeal(row.variant, Deal(row.seed, row.solution, row.difficulty), row.unsealed)


daily_deals = SharedDeals(dailies, ("daily",), key=("variant", "day"))
tournament_deals = SharedDeals(
    round_deals, ("live_round", "window_round"), key=("tournament_id", "round")
)
