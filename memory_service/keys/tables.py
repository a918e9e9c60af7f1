from sqlalchemy import Column, Table, Text

from memory_service.ledger.columns import UtcTime, metadata

keys = Table(
    "keys",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("role", Text, nullable=False),
    # The one customer that the key is confined to.
    Column("customer_id", Text),
    Column("hash", Text, nullable=False, unique=True),
    Column("created_at", UtcTime, nullable=False),
    Column("revoked_at", UtcTime),
)
