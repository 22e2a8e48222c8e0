"""What the tables share."""

from typing import TypeAlias

from sqlalchemy import BigInteger, Index, Integer, MetaData, Text, text

Schema: TypeAlias = MetaData
"""`metadata`, once every feature's tables have been imported into it."""

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)

Key = Text().with_variant(Text(collation="C"), "postgresql")
"""Text that sorts by its bytes on both databases."""

Serial = BigInteger().with_variant(Integer(), "sqlite")
"""SQLite counts up only a primary key that is declared INTEGER, which there has 64 bits."""


def partial_index(name: str, *columns: str, where: str) -> Index:
    return Index(name, *columns, sqlite_where=text(where), postgresql_where=text(where))
