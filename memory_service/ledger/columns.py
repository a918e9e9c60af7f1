"""The metadata and column types that every table shares."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import BigInteger, Column, DateTime, Dialect, ForeignKey, Integer, MetaData
from sqlalchemy.types import TypeDecorator

metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
    }
)

# Only a plain INTEGER key is SQLite's row id, and it has 64 bits there.
Key = BigInteger().with_variant(Integer, "sqlite")


class UtcTime(TypeDecorator[datetime]):
    """Aware datetimes in and out, stored in UTC."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def primary_key() -> Column[int]:
    return Column("pk", Key, primary_key=True)


def owned_by(table: str, *, nullable: bool = False, index: bool = True) -> Column[Any]:
    """A reference such as `customer_pk`, whose row is deleted with its owner."""
    owner = ForeignKey(f"{table}.pk", ondelete="CASCADE")
    return Column(f"{table.removesuffix('s')}_pk", Key, owner, nullable=nullable, index=index)
