"""Deals for dailies and matchmade races, which are always proven."""

from sqlalchemy import Connection

from rushdeck.domain.race import Deal
from rushdeck.store.deals import take_deal


class ReserveEmpty(Exception):
    """The transaction is worth another try once a deal has been proven."""


def take_reserved_deal(conn: Connection, variant: str) -> Deal:
    deal = take_deal(conn, variant, reserve=True)
    if deal is None:
        raise ReserveEmpty
    return deal
