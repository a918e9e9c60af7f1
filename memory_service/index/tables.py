from sqlalchemy import BigInteger, Boolean, Column, Table, Text

from memory_service.ledger.columns import metadata, primary_key

# Points whose ledger rows changed. A row stays until the index has made the change durable.
index_changes = Table(
    "index_changes",
    metadata,
    primary_key(),
    Column("collection", Text, nullable=False),
    Column("point", BigInteger, nullable=False),
    Column("applied", Boolean, nullable=False, index=True),
    sqlite_autoincrement=True,
)
