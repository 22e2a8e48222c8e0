"""What follows from a game's end, written in the transaction that ends it."""

from sqlalchemy import Connection

from rushdeck.domain.race import Race, Seat


def record(conn: Connection, race: Race, ended: list[Seat]) -> None:
    """Called once for each seat, with its whole log stored and before its row is saved.

    If the race is `finished`, these seats have just finished it.
    """
